"""Image and video files, through the libraries of the `vision` extra."""

from importlib.util import find_spec

from ...errors import CannotJudgeError

if not (find_spec("PIL") and find_spec("av")):
    raise CannotJudgeError(
        "reading images and video needs Pillow and PyAV: pip install 'meanshift-spec[vision]'"
    )
