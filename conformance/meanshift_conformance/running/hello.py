"""Hold a backend's hello to the names that the suite has."""

from meanshift_reference.choices.profile import Profile, ProfileLike, load_profile
from meanshift_reference.errors import InvalidParameterError
from meanshift_reference.version import SPEC_VERSIONS

from ..errors import CannotJudgeError, suggestion
from ..formats.protocol import Hello
from ..judging.operations import operations
from ..registry.algorithms import ALGORITHMS, clauses
from ..registry.profiles import stored_name


def check_names(hello: Hello) -> None:
    """The cases of a misspelt operation or option would be skipped unseen."""
    for name in (*hello.operations, *hello.precisions):
        if name not in operations():
            ending = suggestion(name, list(operations()))
            raise CannotJudgeError(f"the hello names the unknown operation {name!r}{ending}")
    for name, options in hello.operations.items():
        keys = list(operations()[name].input_type.__struct_fields__)
        for option in options:
            if option not in keys:
                ending = suggestion(option, keys)
                raise CannotJudgeError(f"in the hello, {name} has no option {option!r}{ending}")


def profile_of(hello: Hello, given: ProfileLike | None) -> Profile:
    try:
        return load_profile(given or hello.profile)
    except InvalidParameterError as error:
        raise CannotJudgeError(f"{'' if given else 'in the hello, '}{error}") from None


def is_newer(clause: str | None, hello: Hello) -> bool:
    """Whether the clause came after the version of the specification that the backend declares."""
    return clause in clauses() and is_before(clauses()[clause].since, hello)


def is_before(version: str, hello: Hello) -> bool:
    return _declared(hello) in SPEC_VERSIONS[: SPEC_VERSIONS.index(version)]


def was_corrected(clause: str, hello: Hello, profile: Profile) -> bool:
    """Whether the backend declares the first version, in which this rule gave other answers."""
    algorithm = ALGORITHMS.get(clauses()[clause].algorithm)
    if algorithm is None or _declared(hello) != SPEC_VERSIONS[0]:
        return False
    return stored_name(algorithm.name, profile) in algorithm.corrected.get(clause, ())


def _declared(hello: Hello) -> str:
    return ".".join([*hello.spec.split("."), "0"][:2])
