import mlpack
import numpy as np

# Two tight groups, six radii apart.
X = np.array([[0.9, 0.9], [0.8, 0.8], [5.1, 5.1], [5.2, 5.2]])
print(mlpack.mean_shift(X, radius=1.0)["centroid"])
