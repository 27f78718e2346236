import numpy as np
from sklearn.cluster import MiniBatchKMeans

X = 1.7e9 + np.array([[0], [1], [2], [10], [11], [12]])
print(MiniBatchKMeans(2, random_state=0).fit(X).labels_)
