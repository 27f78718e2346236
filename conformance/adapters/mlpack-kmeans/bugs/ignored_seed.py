import mlpack
import numpy as np

X = np.arange(100.0).reshape(-1, 1)
fits = [mlpack.kmeans(input_=X, clusters=3, seed=7, max_iterations=1) for _ in range(10)]
print("One seed gives one answer:", len({fit["centroid"].tobytes() for fit in fits}) == 1)
