"""The one catalogue that every module here adds to."""

from ....registry.catalogue import Catalogue

CATALOGUE = Catalogue("kernel")
