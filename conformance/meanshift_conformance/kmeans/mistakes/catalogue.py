from ...catalogue import Catalogue

CATALOGUE = Catalogue("kmeans")
