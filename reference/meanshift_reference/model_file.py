"""The saved-model format: versioned JSON with a checksum, replaced in one step."""

import hashlib
import json
import os
import shutil
import uuid
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .choices.profile import PROFILES, load_profile, parse_profile
from .errors import ModelFileError
from .version import SPEC_VERSION, follows_from

FORMATS = (1, 2)  # the second holds a profile that is not built in, so that it needs no file


class Model(NamedTuple):
    estimator: str
    parameters: dict[str, Any]
    results: dict[str, Any]  # lists in the file are arrays here


def write(path: str | os.PathLike[str], model: Model) -> None:
    parameters = dict(model.parameters)
    profile = load_profile(parameters.pop("profile"))
    is_built_in = PROFILES.get(profile.name) == profile
    content = {
        "format": 1 if is_built_in else 2,
        "spec": SPEC_VERSION,
        "estimator": model.estimator,
        "profile": profile.name if is_built_in else [profile.name, profile.as_text()],
        "parameters": parameters,
        "results": model.results,
    }
    text = _as_json(content | {"sha256": _checksum(content)})
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            file.write(text + "\n")
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        draft.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> Model:
    try:
        content = json.loads(Path(path).read_bytes())
        versions = content["format"], content["spec"]
        intact = content.pop("sha256", None) == _checksum(content)
    except OSError as error:
        raise ModelFileError(f"cannot read {path}: {error.strerror}") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise ModelFileError(f"{path} is not a saved model") from None
    if versions[0] not in FORMATS or not follows_from(versions[1]):
        raise ModelFileError(
            f"{path} has format {versions[0]!r} and specification {versions[1]!r};"
            f" this release reads up to format {FORMATS[-1]} and specification {SPEC_VERSION!r}"
        )
    if not intact:
        raise ModelFileError(f"{path} was changed or damaged after it was saved")
    results = {
        name: np.array(value) if isinstance(value, list) else value
        for name, value in content["results"].items()
    }
    profile = content["profile"] if versions[0] == 1 else parse_profile(*content["profile"])
    return Model(content["estimator"], content["parameters"] | {"profile": profile}, results)


def _as_json(content: dict[str, Any]) -> str:
    return json.dumps(content, allow_nan=False, default=_as_plain)


def _as_plain(value: Any) -> Any:
    array = np.asarray(value)
    return (array if array.dtype.kind in "biuU" else array.astype(np.float64)).tolist()


def _checksum(content: dict[str, Any]) -> str:
    # Sorted, so that a tool which only reformats the file does no harm.
    plain = json.dumps(content, sort_keys=True, default=_as_plain)
    return hashlib.sha256(plain.encode()).hexdigest()
