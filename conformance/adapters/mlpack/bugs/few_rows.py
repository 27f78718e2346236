import mlpack
import numpy as np

mlpack.mean_shift(np.array([[0.0], [1.0], [3.0], [7.0]]))
