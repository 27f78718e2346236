"""Call a scikit-learn-style Python library with no adapter: its signatures say what it offers."""

import contextlib
import inspect
import os
import tempfile
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meanshift_reference.choices.profile import ProfileLike, load_profile

from ..errors import CannotJudgeError, UnsupportedError
from ..formats.cases import Json
from ..formats.json_text import unspell
from ..registry.profiles import stored_name
from .containers import Unchanged as Unchanged
from .containers import contained

THREADS_VARIABLE = "MEANSHIFT_SPEC_THREADS"
HABITS = ("dtype", "container", "fit_first", "calls_before", "calls_after", "overwrite_data")
_class_signature = cache(inspect.signature)


@dataclass(frozen=True)
class Library:
    """A module's members, and the profile and the library's own options that the user asked for.

    `callees` gathers what the bindings call.
    """

    members: Mapping[str, Any]
    profile: ProfileLike | None = None
    options: Json = field(default_factory=dict)
    callees: list["Callee"] = field(default_factory=list)


@dataclass(frozen=True)
class Binding:
    """One operation: the options that the library has, and a call from input to output."""

    options: list[str]
    run: Callable[[Json], Json]


@dataclass(frozen=True)
class Callee:
    """A library's class or function, and those of the specification's parameters that it has."""

    target: Callable[..., Any]
    names: list[str]
    fixed: Json
    positional: int = 0  # how many of its first parameters are passed by position

    @classmethod
    def of(
        cls,
        target: Callable[..., Any],
        wanted: Collection[str],
        library: Library,
        algorithm: str,
        positional: int = 0,
    ) -> "Callee":
        named, takes_any = parameters_of(target)
        fixed: Json = {}
        if library.profile and "profile" in named and isinstance(named["profile"].default, str):
            stored = stored_name(algorithm, load_profile(library.profile))
            fixed["profile"] = stored or library.profile
        if "n_jobs" in named and THREADS_VARIABLE in os.environ:
            fixed["n_jobs"] = int(os.environ[THREADS_VARIABLE])
        names = [name for name in wanted if takes_any or name in named]
        fixed |= {key: value for key, value in library.options.items() if takes_any or key in named}
        library.callees.append(callee := cls(target, names, fixed, positional))
        return callee

    def arguments(self, given: Json) -> Json:
        return self.fixed | {
            name: _as_argument(name, given) for name in self.names if name in given
        }


def parameters_of(target: Callable[..., Any]) -> tuple[dict[str, inspect.Parameter], bool]:
    """The named parameters, following `**kwargs` to base classes, and whether any name will do."""
    named: dict[str, inspect.Parameter] = {}
    chain = [target]
    if isinstance(target, type):
        chain = [base for base in target.__mro__[:-1] if "__init__" in vars(base)] or chain
    for link in chain:
        try:
            found = _signature(link).parameters
        except ValueError:  # compiled code may have no signature
            break
        named = dict(found) | named
        if all(parameter.kind != parameter.VAR_KEYWORD for parameter in found.values()):
            return named, False
    return named, True


def _signature(target: Callable[..., Any]) -> inspect.Signature:
    """A diagnosis makes hundreds of subclasses of one class, and binds each."""
    return _class_signature(target) if isinstance(target, type) else inspect.signature(target)


def as_array(rows: list[Any], dtype: str | None = None, columns: int = 1) -> NDArray[Any]:
    array = np.array(rows, np.float64) if rows else np.empty((0, columns))
    return array.astype(dtype or np.float64)


def as_data(rows: list[Any], given: Json, columns: int = 1) -> Any:
    """Rows in the number type and the container that the request asks for."""
    return contained(as_array(rows, given.get("dtype"), columns), given.get("container"))


def _as_argument(name: str, given: Json) -> Any:
    if not isinstance(given[name], list):
        return unspell(given[name])
    array = as_array(given[name])
    return contained(array, given.get("container")) if array.ndim == 2 else array


def stream_option(library: Library) -> list[str]:
    return ["stream"] if library.members.get("SPEC_STREAM") == "splitmix64" else []


def bind_bandwidth(callee: Callee, *more_options: str) -> Binding:
    """A function from the data to a bandwidth."""

    def run(given: Json) -> Json:
        points = as_data(given["X"], given)
        unchanged = Unchanged(points)
        bandwidth = callee.target(points, **callee.arguments(given))
        return {"bandwidth": bandwidth, "input_unchanged": bool(unchanged)}

    return Binding([*callee.names, "dtype", "container", *more_options], run)


def bind_mean_shift(callee: Callee, results: Mapping[str, str]) -> Binding:
    """An estimator that is taken to choose its own bandwidth only if that defaults to `None`."""
    binding, named = bind_estimator(callee, results), parameters_of(callee.target)[0]
    if "bandwidth" not in callee.names:
        raise CannotJudgeError(
            f"{callee.target.__name__} has no `bandwidth` parameter (it has"
            f" {', '.join(named) or 'none'}); wrap it in a class that has one"
        )
    bandwidth = named.get("bandwidth")

    def run(given: Json) -> Json:
        if "bandwidth" not in given and bandwidth and bandwidth.default is not None:
            raise UnsupportedError("it does not choose its own bandwidth")
        return binding.run(given)

    return Binding(binding.options, run)


def bind_estimator(
    callee: Callee, results: Mapping[str, str], per_row: Collection[str] = ()
) -> Binding:
    """`results` gives the attribute that holds each output. `per_row` are parameters of `fit`."""
    per_row = [name for name in per_row if _takes(callee.target, "fit", name)]
    methods = {
        "predict": ["predict"],
        "skip_fit": ["predict"],
        "fit_predict": ["fit_predict"],
        "reload": ["save", "load"],
    }
    offered = [o for o, needs in methods.items() if all(hasattr(callee.target, m) for m in needs)]
    options = [*callee.names, *HABITS, *offered, *per_row]
    return Binding(options, lambda given: _run_estimator(callee, results, per_row, given))


def _takes(estimator: Any, method: str, name: str) -> bool:
    """A method that hands `**kwargs` on takes what its base class names."""
    for base in getattr(estimator, "__mro__", ()):
        if callable(own := vars(base).get(method)):
            named, takes_any = parameters_of(own)
            if name in named or not takes_any:
                return name in named
    return False


def _run_estimator(
    callee: Callee, results: Mapping[str, str], per_row: Collection[str], given: Json
) -> Json:
    extra = {name: np.array(given[name], np.float64) for name in per_row if name in given}
    arguments, points = callee.arguments(given), as_data(given["X"], given)
    new_points = as_data(given.get("predict", []), given, np.shape(points)[-1])
    unchanged = Unchanged(points, new_points, *arguments.values(), *extra.values())
    try:
        model = callee.target(**arguments)
    except TypeError as error:
        if "missing" in str(error):
            names = str(error).rpartition(": ")[2].replace("'", "")
            raise UnsupportedError(f"it has no default for {names}") from None
        if "unexpected keyword" in str(error):
            raise UnsupportedError(str(error)) from None
        raise
    if given.get("skip_fit"):
        return _predict_unfitted(model, new_points)
    if "fit_first" in given:
        _use(model, as_array(given["fit_first"]))
    models = {0: model}
    _make_calls(callee, models, given, "calls_before")
    output: Json = {}
    if given.get("fit_predict"):
        if lacking := [name for name in extra if not _takes(type(model), "fit_predict", name)]:
            raise UnsupportedError(f"its fit_predict has no {lacking[0]}")
        output["labels"] = model.fit_predict(points, **extra)
    else:
        model.fit(points, **extra)
    if given.get("overwrite_data"):
        unchanged.overwrite(points)
    _make_calls(callee, models, given, "calls_after")
    if given.get("reload"):
        model = _reloaded(model)
    if "predict" in given:
        output["predicted"] = np.asarray(model.predict(new_points))
    # Read last, so that a `predict` which alters the model shows.
    found = {name: getattr(model, attribute, None) for name, attribute in results.items()}
    if (found | output)["labels"] is None:
        raise AttributeError(f"the fitted model has no `{results['labels']}`")
    present = {name: np.asarray(v) for name, v in (found | output).items() if v is not None}
    return present | {"input_unchanged": bool(unchanged)}


def _use(model: Any, points: NDArray[Any]) -> None:
    # If the library refuses the earlier data, other cases say so; this one is about the refit.
    with contextlib.suppress(ValueError):
        model.fit(points)
        if hasattr(model, "predict"):
            model.predict(points)


def _make_calls(callee: Callee, models: dict[int, Any], given: Json, key: str) -> None:
    for call in given.get(key, ()):
        number = call["estimator"]
        with contextlib.suppress(Exception):  # only what it leaves behind is judged
            if number not in models:
                arguments = callee.arguments(given | call.get("parameters", {}))
                models[number] = callee.target(**arguments)
            getattr(models[number], call["method"])(as_data(call["X"], given))


def _predict_unfitted(model: Any, points: NDArray[Any]) -> Json:
    try:
        return {"predicted": model.predict(points)}
    except (AttributeError, TypeError, RuntimeError) as error:
        # Failing for want of the fitted attributes is refusal enough.
        raise ValueError(str(error)) from None


def _reloaded(model: Any) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "model"))
        model.save(path)
        return type(model).load(path)
