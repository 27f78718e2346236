import cv2
import numpy as np

# All the mass is in the last row, so the window should move down to it.
image = np.uint8([[0, 0], [0, 0], [0, 0], [9, 9], [0, 0], [0, 0]])
for pixels in image, np.float32(image):
    print(pixels.dtype, cv2.meanShift(pixels, (0, 0, 2, 4), (cv2.TERM_CRITERIA_COUNT, 10, 0))[1])
