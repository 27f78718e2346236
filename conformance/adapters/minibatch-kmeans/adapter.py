"""scikit-learn's `MiniBatchKMeans`, as it is, under the name that the suite looks for."""

import numpy as np
import sklearn
from sklearn.cluster import MiniBatchKMeans

__version__ = sklearn.__version__
SPEC_NAME = "MiniBatchKMeans"
KMeans = MiniBatchKMeans

np.random.seed(1)  # a fit with no seed draws from this, and so repeats in every run
