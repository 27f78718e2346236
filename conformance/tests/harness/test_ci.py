"""CI gives pip a complete repository, whatever the checkout is."""

import subprocess
from pathlib import Path

CI = Path(__file__).parents[3] / ".ci"


def test_a_shallow_checkout_gives_a_complete_repository_of_the_same_tree(program, tmp_path):
    def git(*words):
        options = "-c", "user.name=x", "-c", "user.email=x@example.invalid"
        return subprocess.check_output([program("git"), *options, *words], cwd=tmp_path, text=True)

    git("init", "-q", "whole")
    for name in "one", "two":
        (tmp_path / "whole" / name).write_text(name)
        git("-C", "whole", "add", name)
        git("-C", "whole", "commit", "-q", "--no-gpg-sign", "-m", name)
    git("clone", "-q", "--depth=1", (tmp_path / "whole").as_uri(), "shallow")
    (tmp_path / "shallow/uncommitted").touch()
    script = program("bash"), CI / "fresh-repository"
    subprocess.run([*script, "shallow", "fresh"], cwd=tmp_path, check=True)
    shallow, fresh = (
        git("-C", name, "rev-parse", "--is-shallow-repository", "HEAD^{tree}").split()
        for name in ("shallow", "fresh")
    )
    assert (shallow[0], fresh) == ("true", ["false", shallow[1]])
