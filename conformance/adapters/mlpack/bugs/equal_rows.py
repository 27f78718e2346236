import mlpack
import numpy as np

X = np.repeat([[1.0], [5.0], [9.0]], 10, axis=0)
print(mlpack.mean_shift(X)["centroid"])
