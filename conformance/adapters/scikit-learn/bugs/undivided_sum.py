import numpy as np
from sklearn.cluster import KMeans

X = np.array([[0.0], [1.0], [2.0], [20.0]])
model = KMeans(3, init=[[30.0], [1.0], [100.0]], max_iter=1).fit(X)
print(model.cluster_centers_.ravel())
