"""Find out, by small questions, which of the sound designs a library has.

It is asked only once a case has failed, so a library that passes pays nothing for it.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
from msgspec import structs

from ..errors import IN_NUMPY
from ..formats.cases import Case, Design, Json, Restriction
from ..formats.protocol import Answer
from ..judging.essentials.designs import widened
from ..judging.essentials.fits import NOISE, has_centers
from ..judging.essentials.recipes import LADDERS
from ..judging.sameness import POINTS, numbers
from ..registry.essentials import NEEDS

Ask: TypeAlias = Callable[[Json], Answer]

WIDEST = LADDERS["columns"][-1]
FEWEST = (1, 2, 3)  # columns, of which a library must take one number
BLOCKS = 6
SAMPLED_ROWS = (6, 12, 18, 30, 48, 120, 252, 1200, 4800)
ANY_SIZE = 48  # a library that samples from so few rows does so from any number
LEAST_ROWS, AMONG_FEW = 10, 24
SMALL_GROUPS, AMONG_MANY = (2, 5, 9, 21), 400


@dataclass
class Designs:
    """What is known of each operation. The lanes of a run share it."""

    found: dict[tuple[str, int], Design] = field(default_factory=dict)
    labels_only: dict[str, bool] = field(default_factory=dict)
    lock: threading.Lock = field(default_factory=threading.Lock)

    def with_its_form(self, case: Case, answers: Sequence[Answer]) -> Case:
        """An operation's first fit of valid input shows whether all must have centres, or none."""
        output, may_be_bad = answers[0].output or {}, case.expect and case.expect.refusal
        if case.operation in NEEDS and output.get("labels") and not may_be_bad:
            self.labels_only.setdefault(case.operation, not has_centers(output))
        if not self.labels_only.get(case.operation):
            return case
        return structs.replace(
            case, design=structs.replace(case.design or Design(), labels_only=True)
        )

    def in_enough_columns(self, operation: str, ask: Ask, given: Json) -> Answer:
        """For a library that takes no table so narrow, add columns of 0, and hide them again."""
        answer, columns = ask(given), len(given["X"][0])
        if answer.error in (None, "internal") or operation not in NEEDS or columns >= FEWEST[-1]:
            return answer
        if columns >= (fewest := self.of(operation, ask, 0).fewest_columns):
            return answer
        answer = ask(widened(given, fewest))
        tables = {name: numbers((answer.output or {}).get(name)) for name in POINTS}
        cut = {
            k: v[:, :columns].tolist() for k, v in tables.items() if v is not None and v.ndim == 2
        }
        return structs.replace(answer, output=answer.output and answer.output | cut)

    def of(self, operation: str, ask: Ask, rows: int) -> Design:
        """As far as it bears on an input of this many rows."""
        with self.lock:
            if (operation, 0) not in self.found:
                self.found[operation, 0] = _Questions(operation, ask).design()
            design = self.found[operation, 0]
            if operation != "kmeans" or design.samples(rows) or rows <= SAMPLED_ROWS[-1]:
                return design
            size = next((rung for rung in LADDERS["rows"] if rung >= rows), rows)
            if (operation, size) not in self.found:
                if _Questions(operation, ask, design).samples(size):
                    design = structs.replace(design, samples_past=SAMPLED_ROWS[-1])
                self.found[operation, size] = design
            return self.found[operation, size]


@dataclass
class _Questions:
    operation: str
    backend: Ask
    known: Design = field(default_factory=Design)
    has_hung: bool = False

    def design(self) -> Design:
        fewest = next((count for count in FEWEST if not self.refuses(self.plain(count))), None)
        if fewest is None or self.ask(self.plain(fewest)).output is None:
            return Design()  # no refusal excuses ordinary input
        self.learn(fewest_columns=fewest, most_columns=self.most_columns(fewest))
        self.learn(refuses=self.restrictions())
        if self.operation == "kmeans":
            self.learn(samples_past=self.samples_past())
        else:
            self.learn(least_rows=self.least_rows())
            self.learn(least_share=self.least_share())
        return self.known

    def learn(self, **parts: object) -> None:
        self.known = structs.replace(self.known, **parts)

    def ask(self, given: Json) -> Answer:
        if self.has_hung:
            return Answer(error="internal")
        answer = self.backend(widened(given, self.known.fewest_columns))
        self.has_hung = answer.timed_out
        return answer

    def refuses(self, given: Json) -> bool:
        """On purpose: a crash is never a restriction, and nor is an error from inside NumPy."""
        answer = self.ask(given)
        return answer.error not in (None, "internal") and IN_NUMPY not in answer.message

    def request(self, rows: list[list[float]], k: int) -> Json:
        return {"X": rows} | ({"n_clusters": k} if self.operation == "kmeans" else {"bandwidth": 1})

    def plain(self, columns: int, rows: int = 12, k: int = 2) -> Json:
        """Two tight groups, in which every column varies."""
        noise = np.random.RandomState(0).random_sample((rows, columns)) / (8 * columns)
        return self.request((12 * (np.arange(rows) % 2)[:, None] + noise).tolist(), k)

    def most_columns(self, taken: int) -> int | None:
        refused = WIDEST
        if not self.refuses(self.plain(refused)):
            return None
        while refused - taken > 1:
            middle = (taken + refused) // 2
            taken, refused = (
                (taken, middle) if self.refuses(self.plain(middle)) else (middle, refused)
            )
        return taken

    def restrictions(self) -> tuple[Restriction, ...]:
        columns, found = self.known.fewest_columns, list[Restriction]()
        if self.operation == "kmeans" and self.refuses(self.plain(columns, k=1)):
            found.append("k = 1")
        if self.operation == "kmeans" and self.refuses(self.plain(columns, rows=4, k=4)):
            found.append("k = n")
        if not found and self.refuses(self.plain(columns, rows=1, k=1)):
            found.append("one row")
        return tuple(found)

    def samples_past(self) -> int | None:
        whole = 0
        for rows in SAMPLED_ROWS:
            if self.samples(rows):
                return whole if rows > ANY_SIZE else 0
            whole = rows
        return None

    def samples(self, rows: int) -> bool:
        """Each block of rows has a column to itself, so a centre shows what each block weighed.

        A sample weighs them unevenly, in no order. A bug leaves one out, or favours one end.
        """
        table = 100 * np.eye(BLOCKS)[np.arange(rows) * BLOCKS // rows]
        k = 2 if "k = 1" in self.known.refuses else 1
        table = np.vstack([table, table + 1e4][:k])
        centers = numbers((self.ask(self.request(table.tolist(), k)).output or {}).get("centers"))
        if centers is None or centers.shape != (k, BLOCKS) or not np.isfinite(centers).all():
            return False
        shares = centers[centers.sum(axis=1).argmin()] / 100
        is_a_mean = abs(shares.sum() - 1) < 1e-3 and shares.min() > 0.02 and shares.max() < 0.45
        is_uneven = (np.diff(np.sort(shares)) > 1e-4).sum() >= 3
        changes = np.diff(shares)
        return bool(is_a_mean and is_uneven and changes.min() < -1e-4 and changes.max() > 1e-4)

    def least_rows(self) -> int:
        """A lone row may be noise under any design."""
        kept = (size for size in range(1, LEAST_ROWS + 1) if not self.drops(size, AMONG_FEW))
        least = next(kept, 1)
        if least == 1 and self.drops(2, AMONG_FEW):
            return next(kept, 1)
        return least

    def least_share(self) -> float:
        sizes = sorted({max(size, self.known.least_rows) for size in SMALL_GROUPS})
        kept = next((size for size in sizes if not self.drops(size, AMONG_MANY - size)), sizes[0])
        return 0.0 if kept == sizes[0] else kept / AMONG_MANY

    def drops(self, size: int, others: int) -> bool:
        """Whether a far group of this size gets no cluster, both as the first rows and the last."""
        large, small = [[n % 16 / 128] for n in range(others)], [[12.0]] * size
        for rows, own in (large + small, slice(others, None)), (small + large, slice(size)):
            labels = numbers((self.ask(self.request(rows, 0)).output or {}).get("labels"))
            if labels is None or labels.shape != (len(rows),):
                return False
            theirs = set(np.delete(labels, own).tolist())
            nowhere = theirs | {NOISE} if size > 1 else theirs
            if len(theirs) > 1 or NOISE in theirs or not set(labels[own].tolist()) <= nowhere:
                return False
        return True
