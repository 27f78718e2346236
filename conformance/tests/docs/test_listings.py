"""The listing at the top of each algorithm's page passes that algorithm's fixtures."""

import inspect
import re
from pathlib import Path

import pytest

from meanshift_conformance.backends.bindings import Binding, Library, as_array
from meanshift_conformance.backends.python import PythonBackend
from meanshift_conformance.formats.json_text import unspell
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.running.runner import Runner
from meanshift_conformance.running.suite import bundled_cases, in_profile

pytestmark = pytest.mark.slow
SPEC = Path(__file__).parents[3] / "docs/spec"
OPERATIONS = {"flat": "mean_shift", "kmeans": "kmeans", "kernels": "kernel_mean_shift"}
LEAST_PASSES = {"flat": 700, "kmeans": 700, "kernels": 300}
# Plain moves take 17 s to cross its level top. The cases under kernel/plateau/ try the same rule.
TOO_SLOW = "kernel/example/ks-plateau"


def listing(page):
    text = (SPEC / f"{page}.md").read_text("utf-8")
    return re.search(r"^```python\n(.*?)^```$", text, re.M | re.S)[1]


def backend(source, operation):
    """The listing's function of that name. It offers its parameters, and any number type."""
    names = {}
    exec(source, names)
    parameters = inspect.signature(names[operation]).parameters

    def run(given):
        arguments = {name: unspell(given[name]) for name in parameters if name in given}
        arguments["X"] = as_array(given["X"], given.get("dtype"))
        if any(p.default is p.empty and name not in given for name, p in parameters.items()):
            raise NotImplementedError("the case leaves out a parameter that has no default")
        return names[operation](**arguments)

    served = PythonBackend(Library({"__name__": "listing"}))
    served.bindings[operation] = Binding([*list(parameters)[1:], "dtype"], run)
    served.hello.operations[operation] = served.bindings[operation].options
    return served


@pytest.mark.parametrize("page", OPERATIONS)
def test_the_listing_passes_the_fixtures(page):
    runner = Runner.of(backend(listing(page), OPERATIONS[page]))
    runner.sizes.fixed = 70
    cases = [c for c in bundled_cases() if c.operation == OPERATIONS[page] and c.id != TOO_SLOW]
    results = [runner.run(case).result for case in in_profile(cases, "standard")]
    assert [result.case for result in results if result.is_failure] == []
    assert sum(result.verdict == "pass" for result in results) >= LEAST_PASSES[page]


@pytest.mark.parametrize("page", OPERATIONS)
def test_the_margin_names_clauses(page):
    named = set(re.findall(r"# (.*)", listing(page)))
    assert named
    assert named <= clauses().keys()
