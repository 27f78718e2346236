from ...catalogue import Catalogue

CATALOGUE = Catalogue("vision")
