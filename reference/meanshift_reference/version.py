"""The version of the specification that this oracle implements."""

SPEC_VERSION = "1.0"
