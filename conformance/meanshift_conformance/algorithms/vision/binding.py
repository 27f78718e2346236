"""Call a Python library's functions on images. Each has its operation's name."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ...backends.bindings import Binding, Callee, Library, Unchanged
from ...formats.cases import Json
from ...formats.json_text import unspell
from .messages import as_pixels


def _argument(name: str, given: Json) -> Any:
    value = given[name]
    if name in ("image", "probability"):
        return as_pixels(value, given.get("dtype", "uint8"))
    if name == "frames":
        return [as_pixels(frame) for frame in value]
    if name in ("histogram", "ranges"):
        return np.array(value, np.float64).astype(np.float32)
    return tuple(map(unspell, value)) if name in ("window", "box") else unspell(value)


def _fields(*names: str) -> Callable[[Any], Json]:
    def read(result: Any) -> Json:
        found = {name: getattr(result, name, None) for name in names}
        return {name: np.asarray(value) for name, value in found.items() if value is not None}

    return read


def _sightings(result: Any) -> Json:
    keys = {"box": "boxes", "similarity": "similarities", "lost": "lost", "n_iter": "n_iter"}
    frames = list(map(_fields(*keys), result))
    return {
        key: [frame[name] for frame in frames]
        for name, key in keys.items()
        if all(name in frame for frame in frames)
    }


class Signature(NamedTuple):
    positional: tuple[str, ...]
    keywords: tuple[str, ...]
    read: Callable[[Any], Json]
    takes_floats: bool = True


WINDOW = "probability", "window"
JOINT = "image", "spatial_bandwidth", "range_bandwidth"
LIMITS = "max_iter", "eps"
SIGNATURES = {
    "back_project": Signature(
        ("image", "histogram", "ranges"), ("scale",), lambda out: {"probability": np.asarray(out)}
    ),
    "track_window": Signature(WINDOW, LIMITS, _fields("window", "n_iter")),
    "camshift": Signature(WINDOW, LIMITS, _fields("window", "center", "size", "angle")),
    "track_target": Signature(
        ("frames", "box"), ("bins", *LIMITS, "adapt_scale", "min_similarity"), _sightings, False
    ),
    "filter_image": Signature(JOINT, LIMITS, lambda out: {"image": np.atleast_3d(out)}),
    "segment_image": Signature(JOINT, ("min_size", *LIMITS), _fields("labels", "colors"), False),
}


def role_of(estimator: type) -> str | None:
    return None


def bind(library: Library) -> dict[str, Binding]:
    return {
        name: _bind(library.members[name], library, each)
        for name, each in SIGNATURES.items()
        if callable(library.members.get(name))
    }


def _bind(function: Callable[..., Any], library: Library, signature: Signature) -> Binding:
    callee = Callee.of(function, signature.keywords, library, "vision", len(signature.positional))

    def run(given: Json) -> Json:
        values = [_argument(name, given) for name in signature.positional]
        unchanged = Unchanged(*values, *(values[0] if "frames" in given else ()))
        output = signature.read(callee.target(*values, **callee.arguments(given)))
        return output | {"input_unchanged": bool(unchanged)}

    return Binding(callee.names + ["dtype"] * signature.takes_floats, run)
