"""What the runner needs of a backend."""

from abc import ABC, abstractmethod
from types import TracebackType
from typing import Self

from ..formats.cases import Json
from ..formats.protocol import Answer, Hello


class Backend(ABC):
    @abstractmethod
    def start(self) -> Hello:
        """Make sure that the backend is running, and give its hello."""

    @abstractmethod
    def ask(self, operation: str, given: Json, timeout: float) -> Answer: ...

    @abstractmethod
    def sibling(self, threads: int | None) -> "Backend":
        """The same backend in another process, at this thread count. It closes with this one."""

    @abstractmethod
    def twin(self) -> "Backend":
        """The same backend in a new process, which the caller closes."""

    def on_an_older_processor(self) -> "Backend | None":
        """A sibling in which NumPy and OpenBLAS take other paths, if there can be one."""
        return None

    @abstractmethod
    def rest(self) -> None:
        """End its processes, so that the next request goes to a new one."""

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: object, trace: TracebackType | None
    ) -> None:
        self.close()
