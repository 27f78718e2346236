import cv2
import numpy as np

X = np.float32([[0], [1], [2], [3]])
criteria = cv2.TERM_CRITERIA_MAX_ITER, 10, 0
first_rows = set()
for seed in range(1, 1000):
    cv2.setRNGSeed(seed)
    first_rows.add(int(cv2.kmeans(X, 4, None, criteria, 1, cv2.KMEANS_PP_CENTERS)[2][0, 0]))
print("The first centre is only ever one of the rows", sorted(first_rows))
