"""A call's progress, for a function or for a tqdm bar."""

from collections.abc import Callable
from typing import Any, Protocol


class Bar(Protocol):
    n: Any
    total: Any

    def update(self, n: float, /) -> Any: ...


Report = Callable[[float], object]
Progress = Report | Bar | None


def reporter(progress: Progress) -> Report | None:
    """A bar advances by its total over one call, and gets a total of 100 if it has none."""
    if progress is None or callable(progress):
        return progress
    if not hasattr(progress, "update"):
        raise TypeError(f"progress must be a function or a tqdm bar, not {progress!r}")
    progress.total = progress.total or 100
    bar, start = progress, progress.n
    return lambda share: bar.update(start + int(share * bar.total) - bar.n)
