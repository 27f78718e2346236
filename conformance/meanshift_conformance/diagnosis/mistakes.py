"""Name the mistake: a wrong variant that, under the backend's choices, gives its very answers.

The work is bounded by counts and never by a clock, so the same answers name the same mistakes.
"""

import itertools
from collections.abc import Iterator, Sequence

from ..formats.verdicts import Mistake
from ..interface.catalogue import Variant
from ..registry.algorithms import ALGORITHMS
from ..running.runner import Runner, Trial
from ..running.suite import is_small, size
from .catching import cases_of
from .likeness import alike, equally_often
from .models import Model
from .rejudging import draws_its_start, would_fail

WITNESSES = 4  # failures that the catalogue is tried on, for each algorithm
SUSPECTS_BY_SIZE = 100_000  # divided by a witness's size, how many of the likeliest are tried on it
MOST_MATCHES = 8  # suspects that go further, of those that give the witness's answer
SAMPLE_SIZE = 3000  # the total size of the other failures that they are then tried on
LAW_SAMPLE = 5  # failures of one essential law that a mistake is tried on
CHECKED = 150  # fixtures that the best is tried on, in case it fails one that the backend passes
MOST_QUESTIONS = 30  # of those, how many are put to the backend if the run did not have them
OF_THE_START = ("KM-SEEDING", "KM-RESTARTS")
REPEATS = 12
LEAST_SUPPORT = 3 / 4  # of the failures where a suspect shows, it gives this share exactly
LEAST_COVER = 1 / 2  # and this share of the failures that were written for its clause


def name_mistakes(trials: Sequence[Trial], runner: Runner) -> list[Mistake]:
    """The mistakes, each with the failures that it explains."""
    failing = (trial.result.algorithm for trial in trials if trial.result.verdict == "fail")
    found = [
        mistake
        for algorithm in dict.fromkeys(failing)
        for mistake in Search(algorithm, trials, runner).mistakes()
    ]
    return sorted(found, key=lambda mistake: -len(mistake.explains))


def blamed_on(mistakes: Sequence[Mistake], trials: Sequence[Trial]) -> list[Trial]:
    """The trials, with the mistake that explains each failure as its `likely` one."""
    likely = {id: [mistake.id] for mistake in mistakes for id in mistake.explains}
    return [
        trial.with_result(likely=likely.get(trial.case.id, []) if trial.result.is_failure else [])
        for trial in trials
    ]


class Search:
    """Each mistake that is named joins the model, on which the next is tried."""

    def __init__(self, algorithm: str, trials: Sequence[Trial], runner: Runner) -> None:
        self.algorithm, self.runner = algorithm, runner
        self.trials = {t.case.id: t for t in trials if t.result.algorithm == algorithm}
        failures = (trial for trial in self.trials.values() if trial.result.verdict == "fail")
        self.left = sorted(failures, key=lambda trial: size(trial.case))
        self.model = Model(algorithm, runner.profile)

    def mistakes(self) -> Iterator[Mistake]:
        tried: set[tuple[str, str]] = set()
        for _ in range(WITNESSES):
            untried = [
                trial
                for trial in self.left
                if _symptom(trial) not in tried and not trial.case.is_essential
            ]
            if not untried or size(untried[0].case) > SUSPECTS_BY_SIZE:
                return
            model = self.culprit(untried[0])
            explained = list(self.explained_by(model)) if model else []
            # Among so many suspects, one gives a lone leftover answer by chance.
            if model is None or (self.model.mistakes and len(explained) < 2):
                tried.add(_symptom(untried[0]))
                continue
            variant = model.mistakes[-1]
            cases = [trial.case.id for trial in explained]
            self.left = [trial for trial in self.left if trial.case.id not in cases]
            self.model = model
            yield Mistake(variant.id, variant.clause, variant.summary, cases)

    def explained_by(self, model: Model) -> Iterator[Trial]:
        """An essential's answer may be random, so there the model need only break the same law."""
        laws: dict[str | None, list[Trial]] = {}
        for trial in self.left:
            if trial.case.is_essential:
                laws.setdefault(trial.result.broken[0].clause, []).append(trial)
            elif _reproduces(model, trial) and not _reproduces(self.model, trial):
                yield trial
        for law, trials in laws.items():
            tried = trials[:LAW_SAMPLE]
            if 2 * sum(model.broken_clause(trial.case) == law for trial in tried) > len(tried):
                yield from trials

    def culprit(self, witness: Trial) -> Model | None:
        """Of the suspects that give the witness's answer, the one that explains the most."""
        if _reproduces(self.model, witness):  # then so does any mistake that has no part in it
            return None
        suspects = self.suspects(witness)[: SUSPECTS_BY_SIZE // size(witness.case)]
        models = (model for model in map(self.with_also, suspects) if _reproduces(model, witness))
        matching = list(itertools.islice(models, MOST_MATCHES))
        others = [t for t in self.left if t is not witness and not t.case.is_essential]
        sample = [witness, *_affordable(_spread(others), SAMPLE_SIZE)]
        hits = {model: {t.case.id for t in sample if _reproduces(model, t)} for model in matching}
        for model in sorted(matching, key=lambda model: -len(hits[model])):
            shows = sum(model.differs(self.model, trial) for trial in sample)
            own = [t.case.id for t in sample if t.case.clauses[0] == model.mistakes[-1].clause]
            is_supported = len(hits[model]) >= LEAST_SUPPORT * shows
            covers = len(hits[model].intersection(own)) >= LEAST_COVER * len(own)
            is_luck = model.mistakes[-1].clause in OF_THE_START and self.is_luck(witness)
            if is_supported and covers and not is_luck and not self.is_refuted(model):
                return model
        return None

    def is_luck(self, witness: Trial) -> bool:
        """One answer from a drawn start says nothing of the drawing, unless it never changes."""
        if witness.case.random_states or not draws_its_start(witness.case):
            return False
        again = (self.runner.answers(witness.case) for _ in range(REPEATS))
        return not all(alike(witness, witness.answers, answers) for answers in again)

    def suspects(self, witness: Trial) -> list[Variant]:
        """Those of the clause that was blamed come first, and so win a tie."""
        blamed = {found.clause for found in witness.result.broken}
        unused = [
            variant
            for variant in ALGORITHMS[self.algorithm].mistakes().values()
            if variant not in self.model.mistakes
        ]
        cited = witness.case.clauses
        return sorted(unused, key=lambda v: (v.clause not in blamed, v.clause not in cited))

    def with_also(self, variant: Variant) -> Model:
        return Model(self.algorithm, self.runner.profile, (*self.model.mistakes, variant))

    def is_refuted(self, model: Model) -> bool:
        """Whether the backend passes a fixture that the model fails."""
        clause, questions = model.mistakes[-1].clause, 0
        small = itertools.takewhile(is_small, cases_of(self.algorithm, self.runner.profile))
        offered = [
            c for c in small if c.expect and not c.random_states and not self.runner.lacks(c)
        ]
        for case in sorted(offered, key=lambda case: clause not in case.clauses)[:CHECKED]:
            if case.id not in self.trials:
                if questions == MOST_QUESTIONS or not model.broken_clause(case):
                    continue
                questions += 1
                self.trials[case.id] = self.runner.run(case)
                if self.trials[case.id].result.verdict == "error":  # it may hang on the rest too
                    return False
            trial = self.trials[case.id]
            if trial.result.verdict == "pass" and would_fail(trial, model.visible(trial)):
                return True
        return False


def _reproduces(model: Model, failure: Trial) -> bool:
    """The model must fail too, since answers that are alike can differ in a last bit."""
    answers = model.visible(failure)
    matches = equally_often if failure.case.random_states else alike
    return matches(failure, failure.answers, answers) and would_fail(failure, answers)


def _symptom(failure: Trial) -> tuple[str, str]:
    return failure.case.operation, failure.result.broken[0].summary


def _spread(failures: list[Trial]) -> list[Trial]:
    """The smallest of each symptom, then the second smallest of each, and so on."""
    kinds: dict[tuple[str, str], list[Trial]] = {}
    for trial in failures:
        kinds.setdefault(_symptom(trial), []).append(trial)
    return [trial for turn in itertools.zip_longest(*kinds.values()) for trial in turn if trial]


def _affordable(failures: list[Trial], budget: int) -> Iterator[Trial]:
    for trial in failures:
        if size(trial.case) <= budget:
            budget -= size(trial.case)
            yield trial
