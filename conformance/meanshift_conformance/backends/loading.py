"""From the name of a Python backend to its library."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from meanshift_reference.choices.profile import ProfileLike, load_profile

from ..errors import CannotJudgeError, raised_at, suggestion
from ..interface.catalogue import Choosing, Kind, Variant
from ..registry.algorithms import ALGORITHMS, variants
from . import bundled
from .bindings import Library

VARIANT_PREFIXES: dict[str, Kind] = {"mistake": "mistakes", "variant": "variants"}


def load(name: str, profile: str | None) -> Library:
    """A bundled name, `mistake:ID[+ID]`, `variant:ID`, a module, a `.py` file, `module:Class`."""
    if name in bundled.NAMES:
        if Path(f"{name}.py").is_file():
            raise CannotJudgeError(
                f"{name} is a bundled backend, but there is a {name}.py here too;"
                f" name yours as {name}.py, or run the bundled one from another folder"
            )
        return Library(_bundled_members(name), profile)
    source, _, member = name.rpartition(":") if ":" in name[2:] else (name, "", "")
    if source in VARIANT_PREFIXES:
        chosen = [_variant(VARIANT_PREFIXES[source], id) for id in member.split("+")]
        return variant_library(chosen, profile or chosen[0].profile)
    module = _import(source)
    members = {key: getattr(module, key, None) for key in dir(module)} | {"__name__": name}
    package = sys.modules[module.__name__.partition(".")[0]]
    members.setdefault("__version__", getattr(package, "__version__", ""))
    if member:
        members = _lone_class(members, source, member)
    return Library({key: value for key, value in members.items() if value is not None}, profile)


def variant_library(chosen: Sequence[Variant], profile: ProfileLike) -> Library:
    """The oracle with these variants, all of one algorithm, applied together."""
    if len({variant.algorithm for variant in chosen}) > 1:
        raise CannotJudgeError("variants that are joined by + must be of one algorithm")
    algorithm, mixins = chosen[0].algorithm, [variant.mixin for variant in chosen]
    members = ALGORITHMS[algorithm].overridden(mixins)
    for mixin in mixins:
        if issubclass(mixin, Choosing):  # the profile keeps its name, which the hello declares
            profile = load_profile(profile).with_values(algorithm, mixin.options)
    declared = {
        "__name__": "the oracle with " + " and ".join(variant.id for variant in chosen),
        "SPEC_PRECISION": chosen[0].precision,
        "SPEC_STREAM": getattr(chosen[0].mixin, "SPEC_STREAM", "splitmix64"),
    }
    return Library(declared | members, profile)


def _variant(kind: Kind, id: str) -> Variant:
    known = variants(kind)
    if id not in known:
        raise CannotJudgeError(
            f"there is no {kind[:-1]} called {id!r}{suggestion(id, list(known))}"
        )
    return known[id]


def _bundled_members(name: str) -> dict[str, Any]:
    try:
        members = vars(import_module(f"{bundled.__name__}.{name}"))
    except ModuleNotFoundError as error:
        raise CannotJudgeError(
            f"the {name} backend needs the {error.name} package: {bundled.NAMES[name]}"
        ) from None
    profile = Path(bundled.__file__).with_name(f"{name}.profile.toml")
    return members | {"SPEC_PROFILE": profile} if profile.exists() else members


def _import(source: str) -> Any:
    folder, name = os.getcwd(), source
    if source.endswith(".py"):
        if not Path(source).is_file():
            raise CannotJudgeError(f"there is no file {source!r}")
        folder, name = str(Path(source).resolve().parent), Path(source).stem
    elif not all(word.isidentifier() for word in source.replace("-", "_").split(".")):
        raise CannotJudgeError(
            f"{source!r} is not a module or a .py file. A program goes after --."
        )
    sys.path.insert(0, folder)
    try:
        return import_module(name)
    except Exception as error:
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing is not None and f"{name}.".startswith(f"{missing}."):
            raise CannotJudgeError(
                f"{source!r} is not a bundled backend ({', '.join(bundled.NAMES)}) or an importable"
                f" module{suggestion(source, list(bundled.NAMES))} A program goes after --."
            ) from None
        hint = "; name it as package.module" if "no known parent package" in str(error) else ""
        raise CannotJudgeError(
            f"cannot import {source}: {type(error).__name__}: {error}{raised_at(error)}{hint}"
        ) from None


def _lone_class(members: dict[str, Any], source: str, name: str) -> dict[str, Any]:
    estimator = members.get(name)
    if not isinstance(estimator, type):
        raise CannotJudgeError(f"{source} has no class {name!r}{suggestion(name, list(members))}")
    roles = (one.binder().role_of(estimator) for one in reversed(ALGORITHMS.values()))
    declared = {
        key: value
        for owner in (members, vars(estimator))
        for key, value in owner.items()
        if key.startswith("SPEC_") or key in ("__name__", "__version__")
    }
    return declared | {next(filter(None, roles)): estimator}
