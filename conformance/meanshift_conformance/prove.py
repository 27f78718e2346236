"""Measure the suite itself: python -m meanshift_conformance.prove"""

import gc
import sys
from collections import Counter

import click

from meanshift_reference.choices.profile import PROFILES

from .diagnosis.catching import cases_of, catching_case, failures, runner_of
from .interface.catalogue import Kind, Variant
from .registry.algorithms import ALGORITHMS, variants


def _chosen(kind: Kind, algorithms: tuple[str, ...]) -> list[Variant]:
    return [v for v in variants(kind).values() if v.algorithm in (algorithms or ALGORITHMS)]


@click.group()
def prove() -> None:
    """Each command exits with 1 if the suite falls short."""
    gc.set_threshold(100_000)  # fixtures are a million small lists


@prove.command()
@click.argument("algorithms", nargs=-1, type=click.Choice([*ALGORITHMS]))
def mistakes(algorithms: tuple[str, ...]) -> None:
    """Every wrong variant fails a fixture."""
    caught = {mistake.id: catching_case(mistake) for mistake in _chosen("mistakes", algorithms)}
    for id, case in caught.items():
        click.echo(f"{id:<44} {case or 'SURVIVED'}")
    click.echo(f"{sum(map(bool, caught.values()))} of {len(caught)} caught")
    sys.exit(0 if all(caught.values()) else 1)


@prove.command()
@click.argument("algorithms", nargs=-1, type=click.Choice([*ALGORITHMS]))
@click.option("--every", type=click.IntRange(1), default=1, help="Take only every nth variant (1).")
def profiles(algorithms: tuple[str, ...], every: int) -> None:
    """No wrong variant hides behind its own profile, unless it is a choice or a stated limit."""
    from .proving.written_profiles import HIDDEN, fate

    fates: Counter[str] = Counter()
    for mistake in _chosen("mistakes", algorithms)[::every]:
        found = fate(mistake)
        click.echo(f"{mistake.id:<44} {found}")
        fates[found.partition(" by ")[0]] += 1
    click.echo("; ".join(f"{count} {what}" for what, count in fates.most_common()))
    sys.exit(1 if fates[HIDDEN] else 0)


@prove.command("variants")
@click.argument("algorithms", nargs=-1, type=click.Choice([*ALGORITHMS]))
@click.option("--profile", type=click.Choice([*PROFILES]), help="By default, each variant's own.")
@click.option("--every", type=click.IntRange(1), default=1, help="Take only every nth case (1).")
def correct_variants(algorithms: tuple[str, ...], profile: str | None, every: int) -> None:
    """No correct variant fails a fixture."""
    accused = 0
    for turn, variant in enumerate(_chosen("variants", algorithms)):
        # The variants take turns, so that between them they meet every case.
        cases = cases_of(variant.algorithm, profile or variant.profile)[turn % every :: every]
        failed = [result.case for result in failures(runner_of(variant, profile), cases)]
        click.echo(f"{variant.id:<44} {len(failed)} of {len(cases)} failed {' '.join(failed)}")
        accused += len(failed)
    sys.exit(1 if accused else 0)


@prove.command()
@click.argument("algorithms", nargs=-1, type=click.Choice([*ALGORITHMS]))
@click.option("--examples", type=click.IntRange(1), default=300, help="For each algorithm (300).")
@click.option("--seed", type=int, default=0)
def generated(algorithms: tuple[str, ...], examples: int, seed: int) -> None:
    """No correct variant fails a generated input, and few of its verdicts are inconclusive."""
    from .proving.false_alarms import MOST_INCONCLUSIVE, FalseAlarms

    measured = FalseAlarms()
    for algorithm in algorithms or ALGORITHMS:
        if chosen := _chosen("variants", (algorithm,)):
            measured.run(chosen, examples, seed)
    for id, tally in measured.tallies.items():
        counts = ", ".join(f"{count} {verdict}" for verdict, count in tally.most_common())
        click.echo(f"{id:<44} {counts}")
    for reason, count in measured.doubts.most_common():
        click.echo(f"inconclusive {count} times: {reason}")
    for accusation in measured.accusations[:10]:
        click.echo(accusation)
    shares = [tally["inconclusive"] / tally.total() for tally in measured.tallies.values()]
    worst = max(shares, default=1)
    click.echo(f"{len(measured.accusations)} failures; at most {worst:.2%} inconclusive")
    sys.exit(1 if measured.accusations or worst > MOST_INCONCLUSIVE else 0)


@prove.command()
@click.argument("algorithms", nargs=-1, type=click.Choice([*ALGORITHMS]))
@click.option("--examples", type=click.IntRange(1), default=500, help="For each algorithm (500).")
@click.option("--seeds", type=click.IntRange(1), default=3, help="How many, from 0 (3).")
@click.option("--every", type=click.IntRange(1), default=1, help="Take only every nth variant (1).")
def fuzzed(algorithms: tuple[str, ...], examples: int, seeds: int, every: int) -> None:
    """The share of the wrong variants that `fuzz` finds. It is a measure, and never fails."""
    from .proving.fuzz_power import found

    for algorithm in algorithms or ALGORITHMS:
        chosen, shares = _chosen("mistakes", (algorithm,))[::every], []
        for seed in range(seeds):
            missed = [
                one.id for one, is_found in found(algorithm, chosen, examples, seed) if not is_found
            ]
            click.echo(f"seed {seed} misses {' '.join(missed) or 'none'}")
            shares.append(f"{1 - len(missed) / len(chosen):.0%}")
        click.echo(f"{algorithm}: {', '.join(shares)} of {len(chosen)} found")


if __name__ == "__main__":
    prove()
