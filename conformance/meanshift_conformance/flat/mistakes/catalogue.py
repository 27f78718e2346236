from ...catalogue import Catalogue

CATALOGUE = Catalogue("flat")
