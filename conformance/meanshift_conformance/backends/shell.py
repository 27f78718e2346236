"""Commands as the user's shell spells and finds them: a POSIX shell, or cmd.exe on Windows."""

import re
import shlex
import shutil
import sys
from collections.abc import Sequence

ON_WINDOWS = sys.platform == "win32"


def join(words: Sequence[str]) -> str:
    """A line to paste into the shell."""
    return " ".join(map(_for_cmd, words)) if ON_WINDOWS else shlex.join(words)


def _for_cmd(word: str) -> str:
    import mslex

    # Where they suffice, quotes also hold in PowerShell and through a batch file. Carets do not.
    if re.search(r"[&|<>^()]", word) and not re.search(r'["%!]|\\$', word):
        return f'"{word}"'
    return str(mslex.quote(word))


def startable(command: Sequence[str]) -> Sequence[str] | str:
    """What `Popen` needs. Windows tries only .exe by itself, and npx and mvn are .cmd files."""
    if not ON_WINDOWS:
        return command
    words = [shutil.which(command[0]) or command[0], *command[1:]]
    # cmd.exe reads a batch file's arguments, and would take an unquoted & for its own.
    return join(words) if words[0].lower().endswith((".bat", ".cmd")) else words
