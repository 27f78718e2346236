"""What `explain` prints."""

from meanshift_reference.arrays import Points
from meanshift_reference.flat.rules import NOISE

from ...reports import console
from ...reports.console import say
from ...reports.wording import counted
from .explanation import Climb, Explanation, Fate, RowStory
from .showing import MOST_LISTED, digits_for


class Teller:
    def __init__(self, explanation: Explanation) -> None:
        self.fit, self.rules = explanation, explanation.rules
        self.digits = digits_for(explanation.points)

    def point(self, point: Points) -> str:
        values = [f"{value:.{self.digits}g}" for value in point[:8]] + ["..."] * (len(point) > 8)
        return f"({', '.join(values)})"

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
        rows = [[str(f.rank), self.point(f.position), str(f.intensity), self.end(f)] for f in fates]
        console.table(["rank", "position", "intensity", "outcome"], rows)
        if rest:
            say(f"and {rest:,} more")
        labels = " ".join(map(str, fit.labels[:MOST_LISTED]))
        say(f"\nLabels: {labels}{' ...' * (len(fit.labels) > MOST_LISTED)}")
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
        say(f"\n{row}, at {self.point(self.fit.points[story.row])}, {outcome}.", "bold")
        for (center, distance), which in zip(story.nearest, ["nearest", "next"], strict=False):
            place = self.point(self.fit.centers[center])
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
        rows = [["start", "", self.point(climb.positions[0]), ""]]
        for move, (step, shift) in enumerate(zip(climb.steps, climb.shifts, strict=True), 1):
            size = f"{step.window_sizes[0]:,}"
            rows.append([str(move), size, self.point(step.ends[0]), f"{shift:.6g}"])
        if len(rows) > MOST_LISTED:
            rows[MOST_LISTED // 2 : -MOST_LISTED // 2] = [["..."]]
        console.table(["move", "rows in window", "position", "shift"], rows)
        if climb.steps[-1].converged[0]:
            say("It stops, as the last shift meets the tolerance (MS-STOP).")
        elif self.fit.climbs.ran_out[climb.seed]:
            say("It stops, as it has run out of moves (MS-LIMIT).")
        else:
            say("It stops, as its next window is empty (MS-EMPTY).")
        fate, modes = climb.fate, len(self.fit.ranked.positions)
        merged = fate.intensity != climb.steps[-1].window_sizes[0]
        whose = ", from another seed that ends there (MS-EQUAL-MODES)," * bool(merged)
        say(f"Its mode has intensity {fate.intensity}{whose} and rank {fate.rank} of {modes}.")
        say(f"The mode is {self.end(fate)} (MS-RANK, MS-SUPPRESS).")
