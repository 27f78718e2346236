"""The version of the specification that this oracle implements."""

SPEC_VERSION = "1.2"
# A minor version adds rules and corrects errors, and changes no saved model's predictions.
SPEC_VERSIONS = ("1.0", "1.1", SPEC_VERSION)


def follows_from(version: object) -> bool:
    """Whether a model that was saved under that version can be loaded."""
    return version in SPEC_VERSIONS
