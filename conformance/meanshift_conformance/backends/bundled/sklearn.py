"""The installed scikit-learn, exactly as it is."""

from sklearn import __version__
from sklearn.cluster import KMeans, MeanShift, estimate_bandwidth

__all__ = ["KMeans", "MeanShift", "__version__", "estimate_bandwidth"]
SPEC_NAME = "scikit-learn"
SPEC_PROFILE = "sklearn"
