import cv2
import numpy as np

one_row = np.float32([[1, 2, 6]])
criteria = cv2.TERM_CRITERIA_MAX_ITER, 10, 0
_, labels, centers = cv2.kmeans(one_row, 1, None, criteria, 1, cv2.KMEANS_PP_CENTERS)
print(len(labels), "labels, and the centre", centers[0])
