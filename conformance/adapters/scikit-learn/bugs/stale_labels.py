import numpy as np
from sklearn.cluster import KMeans

X = np.array([[10.0], [16.0], [30.0], [30.0]])
model = KMeans(3, init=[[48.0], [11.0], [69.0]]).fit(X)
print("centres", model.cluster_centers_.ravel())
print("labels_", model.labels_, "but predict gives", model.predict(X))
