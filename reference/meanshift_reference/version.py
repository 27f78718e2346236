"""The version of the specification that this oracle implements."""

SPEC_VERSION = "1.1"
# A minor version adds rules, and changes no result that an earlier one fixed.
SPEC_VERSIONS = ("1.0", SPEC_VERSION)


def follows_from(version: object) -> bool:
    """Whether what was right under that version is still right."""
    return version in SPEC_VERSIONS
