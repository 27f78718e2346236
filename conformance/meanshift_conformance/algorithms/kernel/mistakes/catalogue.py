"""The one catalogue that every module here adds to."""

from ....interface.catalogue import Catalogue

CATALOGUE = Catalogue("kernel")
