"""Which of the fixtures' stored answers are a profile's."""

from meanshift_reference.choices.profile import PROFILES, Profile

from .algorithms import ALGORITHMS


def stored_name(algorithm: str, profile: Profile) -> str | None:
    """The stored profile that makes the same choices for this algorithm, if there is one."""
    stored, own = ALGORITHMS[algorithm].stored_profiles, profile.record(algorithm)
    alike = [name for name in stored if PROFILES[name].record(algorithm) == own]
    return profile.name if profile.name in alike else next(iter(alike), None)
