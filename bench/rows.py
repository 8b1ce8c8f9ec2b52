"""A row of the benchmark, its result, and how that is printed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from .benchmark import Benchmark

LESS_IS_BETTER = {"s", "ms", "%", "as long"}  # by unit


@dataclass(frozen=True)
class Bar:
    figure: float  # must be reached
    goal: float | None = None  # where tuning heads


@dataclass(frozen=True)
class Result:
    value: float
    unit: str
    details: str
    bar: Bar | None = None
    within_limits: bool = True  # a second condition of the bar, such as memory
    pair_seconds: dict[str, float] = field(default_factory=dict)  # by aligner, for the chart

    def reaches(self, mark: float) -> bool:
        return self.value <= mark if self.unit in LESS_IS_BETTER else self.value >= mark

    def verdict(self) -> str:
        if self.bar is None:
            return ""
        met = self.reaches(self.bar.figure) and self.within_limits
        verdict = f"bar {self.bar.figure:,g} {'met' if met else 'MISSED'}"
        if self.bar.goal is None:
            return verdict
        return f"{verdict}, goal {self.bar.goal:,g}{' met' * self.reaches(self.bar.goal)}"

    def __str__(self) -> str:
        return f"{figure(self.value):>8} {self.unit:<7} {self.verdict():<29} {self.details}"


@dataclass(frozen=True)
class Row:
    name: str
    run: Callable[[Benchmark], Result]
    needs_gpu: bool = False
    one_thread: bool = False  # and judged by CPU time, so that it may run beside others

    def matches(self, pattern: str) -> bool:
        """A pattern names a row's first parts, each of which may have wildcards."""
        return fnmatchcase(self.name, pattern) or fnmatchcase(self.name, f"{pattern}/*")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def milliseconds(seconds: float) -> str:
    return f"{figure(seconds * 1e3)} ms"


def megabytes(size: float) -> str:
    return f"{size / 1e6:,.0f} MB"
