"""A row of the benchmark, its result, and how that is printed."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase

from .benchmark import Benchmark


@dataclass(frozen=True)
class Result:
    value: float
    unit: str
    details: str
    bar: float | None = None
    within_limits: bool = True  # a second condition of the bar, such as memory

    def verdict(self) -> str:
        if self.bar is None:
            return ""
        met = self.value <= self.bar if self.unit in ("s", "ms") else self.value >= self.bar
        return f"bar {self.bar:,g} {'met' if met and self.within_limits else 'MISSED'}"

    def __str__(self) -> str:
        return f"{figure(self.value):>8} {self.unit:<6} {self.verdict():<17} {self.details}"


@dataclass(frozen=True)
class Row:
    name: str
    run: Callable[[Benchmark], Result]
    needs_gpu: bool = False

    def matches(self, pattern: str) -> bool:
        """A pattern names a row's first parts, each of which may have wildcards."""
        return fnmatchcase(self.name, pattern) or fnmatchcase(self.name, f"{pattern}/*")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"
