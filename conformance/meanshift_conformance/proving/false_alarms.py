"""Put generated inputs to correct variants, and count the rounding-aware judge's verdicts."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import cycle, product

import hypothesis
import msgspec

from ..backends.loading import variant_library
from ..backends.python import PythonBackend
from ..formats.cases import Json, Precision
from ..formats.verdicts import Comparison, Verdict, verdict_of
from ..interface.catalogue import Variant
from ..judging.answers import judge
from ..judging.operations import operations
from ..properties import generated_case, inputs
from ..registry.algorithms import ALGORITHMS

ROUND = 250  # inputs from one run of Hypothesis
MOST_INCONCLUSIVE = 0.02


def draw(strategy: hypothesis.strategies.SearchStrategy[Json], count: int, seed: str) -> list[Json]:
    """The same inputs for the same seed."""
    drawn: list[Json] = []

    @hypothesis.seed(seed)
    @hypothesis.settings(
        max_examples=count,
        database=None,
        deadline=None,
        phases=[hypothesis.Phase.generate],
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    @hypothesis.given(strategy)
    def collect(given: Json) -> None:
        drawn.append(given)

    collect()
    return drawn


@dataclass(frozen=True)
class Accusation:
    variant: str
    profile: str
    operation: str
    input: Json
    broken: Comparison


@dataclass
class FalseAlarms:
    """`doubts` counts the reasons for inconclusive verdicts."""

    tallies: dict[str, Counter[Verdict]] = field(default_factory=lambda: defaultdict(Counter))
    accusations: list[Accusation] = field(default_factory=list)
    doubts: Counter[str] = field(default_factory=Counter)

    def run(self, chosen: Sequence[Variant], examples: int, seed: int) -> None:
        """Variants of one algorithm. Its operations and profiles share the examples."""
        algorithm = chosen[0].algorithm
        profiles = ALGORITHMS[algorithm].stored_profiles
        # The first operation is the algorithm itself, so it gets twice as many as all the rest.
        first, *others = ALGORITHMS[algorithm].strategies()
        turns = list(product([first] * (2 * len(others) or 1) + others, profiles))
        size = min(ROUND, -(-examples // len(turns)))
        for done, (operation, profile) in zip(range(0, examples, size), cycle(turns)):
            for precision in dict.fromkeys(variant.precision for variant in chosen):
                own = [variant for variant in chosen if variant.precision == precision]
                strategy = inputs(operation, operations()[operation].options, profile, precision)
                drawn = draw(strategy, min(size, examples - done), f"{seed}/{done}")
                self._ask(own, operation, drawn, profile, precision)

    def _ask(
        self,
        chosen: Sequence[Variant],
        operation: str,
        drawn: list[Json],
        profile: str,
        precision: Precision,
    ) -> None:
        backends = {
            variant.id: PythonBackend(variant_library([variant], profile))
            for variant in chosen
            if variant.profile in ("standard", profile)
        }
        for given in drawn:
            case = generated_case(operation, given, profile, "robust")
            judged: dict[bytes, list[Comparison]] = {}
            for id, backend in backends.items():
                if "stream" in given and "stream" not in backend.hello.operations[operation]:
                    self.tallies[id]["unsupported"] += 1
                    continue
                answer = backend.ask(operation, given)
                key = msgspec.json.encode([answer.output, answer.error])
                if key not in judged:
                    judged[key] = judge(case, [answer], profile, precision)
                self.tallies[id][verdict_of(judged[key])] += 1
                for found in judged[key]:
                    if found.is_broken:
                        self.accusations.append(Accusation(id, profile, operation, given, found))
                    elif found.verdict == "inconclusive":
                        self.doubts[found.summary] += 1
