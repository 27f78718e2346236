"""The portable random generator, so that a port can match a seeded run."""

from dataclasses import dataclass

GAMMA = 0x9E3779B97F4A7C15
WORD = 2**64


def mix(z: int) -> int:
    """RNG-STREAM: SplitMix64's finaliser."""
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % WORD
    z = (z ^ (z >> 27)) * 0x94D049BB133111EB % WORD
    return z ^ (z >> 31)


@dataclass
class SplitMix64:
    state: int

    def next_word(self) -> int:
        """RNG-STREAM: advance the state by a constant, then mix it."""
        self.state = (self.state + GAMMA) % WORD
        return mix(self.state)

    def uniform(self) -> float:
        """RNG-DRAW: the top 53 bits of a word, as a number in [0, 1)."""
        return (self.next_word() >> 11) / 2**53

    def below(self, count: int) -> int:
        """RNG-DRAW: one of 0 to count - 1."""
        return int(self.uniform() * count)

    def subset(self, count: int, size: int) -> list[int]:
        """RNG-SUBSET: the first places of a Fisher-Yates shuffle of 0 to count - 1."""
        rows = list(range(count))
        for place in range(size):
            other = place + self.below(count - place)
            rows[place], rows[other] = rows[other], rows[place]
        return rows[:size]
