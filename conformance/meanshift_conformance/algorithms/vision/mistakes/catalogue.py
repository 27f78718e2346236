from ....interface.catalogue import Catalogue

CATALOGUE = Catalogue("vision")
