"""The installed OpenCV."""

from cv2 import __version__

from .opencv_images import back_project, camshift, filter_image, track_window
from .opencv_kmeans import KMeans

__all__ = ["KMeans", "__version__", "back_project", "camshift", "filter_image", "track_window"]
SPEC_NAME = "opencv"
SPEC_PROFILE = "opencv"
SPEC_PRECISIONS = {"kmeans": "float32"}
