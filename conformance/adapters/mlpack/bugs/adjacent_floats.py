import mlpack
import numpy as np

X = np.array([[12.0], [np.nextafter(12.0, 13.0)]] * 11)
mlpack.mean_shift(X, radius=1.0)
