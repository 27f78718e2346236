import mlpack
import numpy as np

print(mlpack.mean_shift(np.ones((5, 1)))["centroid"])
