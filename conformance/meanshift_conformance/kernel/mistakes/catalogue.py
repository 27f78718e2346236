"""The one catalogue that every module here adds to."""

from ...catalogue import Catalogue

CATALOGUE = Catalogue("kernel")
