import numpy as np
from sklearn.cluster import MeanShift

# Two tight groups in five columns, twelve bandwidths apart.
X = np.repeat([[0.48], [0.49], [6.0], [6.01]], 5, axis=1)
print(MeanShift(bandwidth=1, bin_seeding=True).fit(X).labels_)
