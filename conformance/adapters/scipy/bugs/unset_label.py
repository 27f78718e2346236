import numpy as np
from scipy.cluster.vq import vq

labels, distances = vq(np.float32([[3e20]]), np.float32([[0], [1e20]]))
print(distances)
