"""For any two libraries of one algorithm, the page that says why their clusters differ."""

import json
import shlex
from collections.abc import Iterator, Sequence
from functools import cache

import steps
from libraries import ADAPTERS, by_algorithm, libraries, link, options
from markup import UNSEARCHED, clause_link, fenced, heading_of, prose, table

from meanshift_conformance.formats.cases import Json
from meanshift_conformance.judging.operations import operations
from meanshift_conformance.registry.algorithms import clauses
from meanshift_conformance.reports.markdown import as_text
from meanshift_reference.choices.profile import PROFILES

ESTIMATORS = {"flat": "MeanShift", "kernel": "KernelMeanShift", "kmeans": "KMeans"}
BY_CHANCE = "On the inputs that we tried, `compare` found no other difference in their clusters."
UNSEEN = "Not shown, or it does not apply."


@cache
def pairs() -> list[Json]:
    """Each with its `algorithm`, and each side with all that is known of its library."""
    named = {one["id"]: one for one in libraries()}
    return [
        pair
        | {"algorithm": operations()[pair["operation"]].algorithm}
        | {"sides": [named[side["library"]] | side for side in pair["sides"]]}
        for pair in json.loads((ADAPTERS / "pairs.json").read_text(encoding="utf-8"))
    ]


def pages() -> dict[str, str]:
    """With each profile that the oracle does not know by name."""
    found = {_path(pair): UNSEARCHED + "\n\n".join(_page(pair)) + "\n" for pair in pairs()}
    for one in libraries():
        if one["package"] and (name := _profile(one)) not in PROFILES:
            path = ADAPTERS / one["id"] / one.get("profile", "baseline/profile.toml")
            found[f"profiles/{name}"] = path.read_text(encoding="utf-8")
    return found


def index() -> str:
    blocks = []
    for algorithm, offering in by_algorithm():
        if lists := [(one, found) for one in offering if (found := _others(one, algorithm, ""))]:
            blocks.append(f"**{heading_of(algorithm)}**")
        for one, others in lists:
            blocks.append(f'<details markdown="1"><summary>{as_text(one["name"])}</summary>')
            blocks += [others, "</details>"]
    return "\n\n".join(blocks)


def of(one: Json) -> Iterator[str]:
    """The section of a library's page."""
    lists = {name: found for name in one["algorithms"] if (found := _others(one, name, "../"))}
    if lists:
        yield "## Why does another library give different clusters?"
    for algorithm, others in lists.items():
        yield f"{heading_of(algorithm)}: {others}."


def _others(one: Json, algorithm: str, root: str) -> str:
    found = [
        (other["name"], _path(pair))
        for pair in pairs()
        for own, other in (pair["sides"], reversed(pair["sides"]))
        if pair["algorithm"] == algorithm and own["id"] == one["id"]
    ]
    found.sort(key=lambda named: named[0].lower())
    return ", ".join(f"[{as_text(name)}]({root}{path})" for name, path in found)


def _path(pair: Json) -> str:
    return f"pairs/{'--'.join([pair['algorithm'], *(side['id'] for side in pair['sides'])])}.md"


def _page(pair: Json) -> Iterator[str]:
    names = " and ".join(as_text(side["name"]) for side in pair["sides"])
    yield f"# Why do {names} give different clusters?"
    versions = " and ".join(f"{link(s, '../')} {as_text(s['version'])}" for s in pair["sides"])
    yield (
        f"{heading_of(pair['algorithm'])} is compared here in {versions}. Each name leads to that"
        " library's bugs and limits, which can set the two apart as well."
    )
    if pair["algorithm"] == "kmeans":
        yield (
            "Look at the start first. Two libraries seldom draw the same one, even from the same"
            " seed, and another start can end in other clusters. "
        ) + (BY_CHANCE if pair["part"] == "chance" else "But these two differ in more than that.")
    yield from _witness(pair)
    yield from _steps(pair)
    yield from _stand_ins(pair)
    yield from _on_your_data(pair)


def _witness(pair: Json) -> Iterator[str]:
    yield "## A small input"
    if pair["part"] == "sample":
        yield (
            "One fit may not tell them apart, but 100 fits of each do. `compare` says:"
            f" {prose(pair['summary'])}. The answers below are of middling cost."
        )
    lines = ["Input:", *_values(pair["input"])]
    for side in pair["sides"]:
        output = side.get("output")
        lines += [
            f"{side['name']}:",
            *(_values(output) if output else [f"  It {side['outcome']}."]),
        ]
    yield fenced("\n".join(lines))
    for side in pair["sides"]:
        name = as_text(side["name"])
        clause, _, fault = side.get("breaks", "").partition(": ")
        if "output" not in side:
            yield f"The page of {link(side, '../')} says why it gives no answer."
        elif clause in clauses():
            yield f"The answer of {name} breaks {clause_link(clause, '../')}: {prose(fault)}."
        if (
            "output" in side
            and not side.get("is_steady")
            and pair["part"] not in ("sample", "chance")
        ):
            yield f"The answer of {name} varies with chance or rounding, and this is from one run."


def _values(values: Json) -> list[str]:
    return [f"  {name} = {json.dumps(value)}" for name, value in values.items()]


def _steps(pair: Json) -> Iterator[str]:
    taken = [steps.taken_by(side) for side in pair["sides"]]
    own = sorted({step for side in taken for step in side if step.table == pair["algorithm"]})
    apart = [step for step in own if taken[0].get(step) != taken[1].get(step)]
    others = [line for side in pair["sides"] for line in _own_ways(side, pair["algorithm"])]
    if apart or others:
        yield "## The steps that set them apart"
    if apart:
        yield from _table(pair, apart, taken)
    if others:
        yield from ("They also make these choices:", "\n".join(others))


def _table(
    pair: Json, apart: list[steps.Step], taken: list[dict[steps.Step, str]]
) -> Iterator[str]:
    deciding = pair.get("deciding", [])
    if deciding:
        yield (
            "A step in bold is enough to explain the input above. If the oracle changes that step"
            " alone, its answer turns from one library's into the other's."
        )
    rows = []
    for step in sorted(apart, key=lambda step: step.name not in deciding):
        pairs = zip(pair["sides"], taken, strict=True)
        ways = [prose(own.get(step) or _usual(side, step, deciding)) for side, own in pairs]
        ways = [f"**{way}**" for way in ways] if step.name in deciding else ways
        rows.append([f"{prose(step.standard)} ({options(step, '../')})", *ways])
    yield table(["In `standard`", *(as_text(side["name"]) for side in pair["sides"])], rows)


def _usual(side: Json, step: steps.Step, deciding: Sequence[str]) -> str:
    """For a step at which the library was not seen to depart from `standard`."""
    is_shown = step.name in deciding or side["cells"].get(step.clause) == "pass"
    return step.standard if is_shown else UNSEEN


def _own_ways(side: Json, algorithm: str) -> Iterator[str]:
    """The choices that are findings, since no step of a profile describes them."""
    for finding in (finding for finding in side["findings"] if finding["kind"] == "choice"):
        if any(clauses()[id].algorithm == algorithm for id in finding["clauses"]):
            yield f"- {link(side, '../', 'choices')}: {prose(finding['summary'])}"


def _stand_ins(pair: Json) -> Iterator[str]:
    yield "## Let the oracle stand in for either"
    yield (
        "Under a library's [profile](../spec/profiles.md), the oracle makes that library's choices."
        " It copies no bug, no random numbers, and no step that a profile cannot describe."
    )
    estimator = ESTIMATORS[pair["algorithm"]]
    lines = [f"from meanshift_reference import {estimator}", ""]
    for variable, side in zip(("one", "other"), pair["sides"], strict=True):
        lines.append(f'{variable} = {estimator}(profile="{_profile(side)}")')
    yield fenced("\n".join(lines), "python")
    yield "\n".join(f"- {' '.join(_stand_in(side))}" for side in pair["sides"])


def _stand_in(side: Json) -> Iterator[str]:
    name = as_text(side["name"])
    if (profile := _profile(side)) not in PROFILES:
        yield f"For {name}, download [{profile}](../profiles/{profile})."
    if side.get("stands_in"):
        yield f"On the input above, the oracle then gives the answer of {name}."
    elif side.get("is_steady"):
        yield f"On the input above, the oracle does not always give the answer of {name}."
    else:
        yield f"On the input above, {name} has no single answer for the oracle to give."


def _profile(one: Json) -> str:
    return str(one["profile"]) if one.get("profile") in PROFILES else f"{one['id']}.toml"


def _on_your_data(pair: Json) -> Iterator[str]:
    yield "## On your own data"
    yield (
        "In a clone of this project, build each library as its page says. This command then shows"
        " [where the two part](../guides/compare.md#on-your-own-data) on your table."
    )
    setting = ["-k", "3"] if pair["algorithm"] == "kmeans" else ["--bandwidth", "1"]
    words = ["--algorithm", pair["algorithm"], "--data", "data.csv", *setting]
    yield fenced(shlex.join(["meanshift-spec", "compare", *_targets(pair["sides"]), *words]), "sh")


def _targets(sides: Sequence[Json]) -> Iterator[str]:
    for side in sides:
        folder = f"conformance/adapters/{side['id']}"
        if "command" in side:
            yield f"env -C {folder} {side['command']}"
        else:
            yield f"{folder}/{side['backend']}" if "." in side["backend"] else side["backend"]
