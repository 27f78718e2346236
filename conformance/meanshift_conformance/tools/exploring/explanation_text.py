"""What `explain` prints."""

from collections.abc import Sequence

from meanshift_reference.arrays import Points
from meanshift_reference.flat.rules import NOISE

from ...reports import console
from ...reports.console import say
from ...reports.wording import counted, one_line
from .explanation import Climb, Explanation, Fate, RowStory
from .preparing import Preparation
from .showing import MOST_LISTED, Digits

MOST_COLUMNS = 8


class ExplanationText:
    """Positions are in the units of `rows`, the file's. Distances are in the prepared units."""

    def __init__(
        self, explanation: Explanation, rows: Points, names: Sequence[str], preparation: Preparation
    ) -> None:
        self.fit, self.rules = explanation, explanation.rules
        self.rows, self.preparation, self.digits = rows, preparation, Digits(rows)
        self.names = [one_line(name) for name in names[:MOST_COLUMNS]]

    def cells(self, position: Points) -> list[str]:
        return self.digits(self.preparation.backward(position[None])[0])[:MOST_COLUMNS]

    def named(self, cells: list[str]) -> str:
        pairs = ", ".join(f"{name} = {cell}" for name, cell in zip(self.names, cells, strict=False))
        return f"({pairs}, ...)" if self.rows.shape[1] > MOST_COLUMNS else f"({pairs})"

    def summary(self, source: str) -> None:
        rules, fit = self.rules, self.fit
        kind = "one for each row" if rules.rows_are_seeds else "from bins"
        say(f"Bandwidth: {rules.bandwidth:.6g} ({source}); tolerance {rules.tolerance():.6g}")
        say(
            f"Fit: {counted(len(fit.seeds), 'seed')} ({kind if rules.seeds is None else 'given'}),"
            f" {counted(len(fit.ranked.positions), 'mode')}, {counted(len(fit.centers), 'centre')}"
        )

    def ranking(self) -> None:
        fit = self.fit
        say("\nThe modes, in rank order (MS-RANK, MS-SUPPRESS):", "bold")
        fates = [fit.fate(position) for position in fit.ranked.positions[:MOST_LISTED]]
        if rest := len(fit.ranked.positions) - len(fates):
            later = map(fit.fate, fit.centers[:MOST_LISTED])
            fates += [fate for fate in later if fate.rank > MOST_LISTED]
            rest = len(fit.ranked.positions) - len(fates)
        rows = [
            [str(f.rank), *self.cells(f.position), str(f.intensity), self.end(f)] for f in fates
        ]
        console.table(["rank", *self.names, "intensity", "outcome"], rows)
        if rest:
            say(f"and {rest:,} more")
        labels = " ".join(map(str, fit.labels[:MOST_LISTED]))
        say(f"\nLabels: {labels}{' ...' if len(fit.labels) > MOST_LISTED else ''}")
        say("Add --row N to follow one row. Rows are numbered from 0.")

    def end(self, fate: Fate) -> str:
        if fate.kept:
            return (
                f"kept as centre {fate.center}, with {counted(self.fit.sizes[fate.center], 'row')}"
            )
        return f"suppressed by centre {fate.center}, at a distance of {fate.distance:.6g}"

    def story(self, story: RowStory, line: int | None) -> None:
        row = f"Row {self.fit.numbers[story.row]}" + (f" (line {line})" if line else "")
        outcome = "is noise" if story.label == NOISE else f"has the label {story.label}"
        say(f"\n{row}, at {self.named(self.digits(self.rows[story.row]))}, {outcome}.", "bold")
        for (center, distance), which in zip(story.nearest, ["nearest", "next"], strict=False):
            place = self.named(self.cells(self.fit.centers[center]))
            say(f"The {which} centre is {center}, at {place}, {distance:.6g} away (MS-LABEL).")
        if story.label == NOISE:
            say("No centre is within the bandwidth (MS-NOISE).")
        nearest = story.nearest[0][0]
        if story.own is None:
            say("\nThe row is not a seed, so it has no path of its own (MS-SEEDS).")
        else:
            self.climb(story.own, f"Its path, as seed {story.own.seed}")
            if story.own.fate and story.own.fate.center != nearest:
                say("A label comes from the nearest centre, and not from where the path ends.")
        if story.founder is not story.own:
            self.climb(story.founder, f"Centre {nearest} comes from seed {story.founder.seed}")
        say("\nThe closest calls, by the distance that would reverse each:", "bold")
        for call in dict.fromkeys(story.calls):
            say(f"{call.margin:<10.3g} {call.clause:<12} {call.text}")

    def climb(self, climb: Climb, title: str) -> None:
        say(f"\n{title} (MS-WINDOW, MS-MOVE):", "bold")
        if climb.fate is None:
            say("Its first window is empty, so it gives no mode (MS-EMPTY).")
            return
        rows = [["start", "", *self.cells(climb.positions[0]), ""]]
        for move, (step, shift) in enumerate(zip(climb.steps, climb.shifts, strict=True), 1):
            size = f"{step.window_sizes[0]:,}"
            rows.append([str(move), size, *self.cells(step.ends[0]), f"{shift:.6g}"])
        if len(rows) > MOST_LISTED:
            rows[MOST_LISTED // 2 : -MOST_LISTED // 2] = [["..."]]
        console.table(["move", "rows in window", *self.names, "shift"], rows)
        if climb.steps[-1].converged[0]:
            say("It stops, as the last shift meets the tolerance (MS-STOP).")
        elif self.fit.climbs.ran_out[climb.seed]:
            say("It stops, as it has run out of moves (MS-LIMIT).")
        else:
            say("It stops, as its next window is empty (MS-EMPTY).")
        fate, modes = climb.fate, len(self.fit.ranked.positions)
        merged = fate.intensity != climb.steps[-1].window_sizes[0]
        whose = ", from another seed that ends there (MS-EQUAL-MODES)," if merged else ""
        say(f"Its mode has intensity {fate.intensity}{whose} and rank {fate.rank} of {modes}.")
        say(f"The mode is {self.end(fate)} (MS-RANK, MS-SUPPRESS).")
