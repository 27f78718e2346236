import cv2
import numpy as np

pixels = np.float32([[0, 0, 0, 2**-53, 0, 0]])
for with_ipp in False, True:
    cv2.ipp.setUseIPP(with_ipp)
    print(with_ipp, cv2.meanShift(pixels, (0, 0, 4, 1), (cv2.TERM_CRITERIA_COUNT, 10, 0))[1])
