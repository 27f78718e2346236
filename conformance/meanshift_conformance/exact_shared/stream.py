"""The portable generator of the specification, written apart from the oracle's."""

import math


class PortableStream:
    def __init__(self, seed: int) -> None:
        self.state = seed

    def word(self) -> int:
        """RNG-STREAM."""
        z = self.state = (self.state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ (z >> 27)) * 0x94D049BB133111EB % 2**64
        return z ^ (z >> 31)

    def uniform(self) -> float:
        """RNG-DRAW."""
        return (self.word() >> 11) / 2**53

    def below(self, count: int) -> int:
        """RNG-DRAW."""
        return math.floor(self.uniform() * count)

    def subset(self, size: int, total: int) -> list[int]:
        """RNG-SUBSET."""
        numbers = list(range(total))
        for place in range(size):
            other = place + self.below(total - place)
            numbers[place], numbers[other] = numbers[other], numbers[place]
        return numbers[:size]
