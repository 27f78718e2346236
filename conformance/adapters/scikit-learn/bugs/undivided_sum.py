import numpy as np
from sklearn.cluster import KMeans

X = np.array([[0.0], [1.0], [2.0], [20.0]])
model = KMeans(3, init=[[30.0], [1.0], [100.0]], max_iter=1).fit(X)
print("From given centres:", model.cluster_centers_.ravel())

X = np.array([[0.1]] * 3 + [[0.7]] * 3)
lowest = min(KMeans(5, random_state=seed).fit(X).cluster_centers_.min() for seed in range(10))
print("With the defaults, on rows of 0.1 and 0.7, a centre at", round(lowest, 6))
