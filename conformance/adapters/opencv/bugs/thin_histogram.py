import cv2
import numpy as np

# One bin for the first channel, and two for the second. The pixels differ in the second.
image = np.uint8([[[0, 0], [0, 255]]])
histogram = cv2.Mat(np.float32([[10, 20]]), wrap_channels=False)
print(cv2.calcBackProject([image], [0, 1], histogram, [0, 256, 0, 256], 1))
