import os

os.environ["OMP_NUM_THREADS"] = "2"

import numpy as np
from sklearn.cluster import KMeans
from threadpoolctl import threadpool_limits

X = np.random.default_rng(0).normal(size=(2000, 8))
centres = []
for threads in 1, 2:
    with threadpool_limits(threads):
        centres.append(KMeans(3, init=X[:3]).fit(X).cluster_centers_)
print("Equal:", np.array_equal(*centres), "Close:", np.allclose(*centres))
