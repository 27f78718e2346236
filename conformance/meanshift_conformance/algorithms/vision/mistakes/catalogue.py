from ....registry.catalogue import Catalogue

CATALOGUE = Catalogue("vision")
