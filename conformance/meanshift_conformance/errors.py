"""The one error that a command turns into a line of text and exit status 2."""


class CannotJudgeError(Exception):
    """Bad usage, an unreadable file, or a backend that will not start."""
