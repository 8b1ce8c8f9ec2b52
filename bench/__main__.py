"""Measures antidiag, checking every answer."""

import argparse
import json
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

from . import (
    cliffs,
    cpu,
    dna,
    edits,
    gpu,
    hits,
    options,
    peers,
    python_calls,
    scaling,
    searches,
    similar,
    sweep,
    translated,
    variants,
)
from .benchmark import Benchmark
from .programs import FailedError, SkippedError
from .rows import Result, Row

USUAL_ROWS = ["gpu", "companions", "cpu", "avx2"]

EXAMPLES = """examples:
  ./dev bench --share 0.02                    a quick look, on seeded inputs
  ./dev bench --inputs inputs gpu/mito 'gpu/*/whole'
  ./dev bench --jobs 4 similar/global/10000
  ./dev bench sweep --json sweep.json
"""


def parse_arguments() -> tuple[argparse.Namespace, list[Row]]:
    parser = argparse.ArgumentParser(
        prog="./dev bench",
        description=__doc__,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("rows", nargs="*", default=USUAL_ROWS, help=f"default: {' '.join(USUAL_ROWS)}")
    add("--list", action="store_true", help="name all rows and stop")
    add("--inputs", type=Path, metavar="DIR", help="holds NAME.q.* and NAME.t.*; default: seeded")
    add("--share", type=float, default=1, help="the share of each workload to run (default 1)")
    add("--repeat", type=int, default=1, metavar="N", help="run slow rows N times (default 1)")
    add("--jobs", type=int, default=1, metavar="N", help="run N one-thread rows at a time")
    add("--release", default=Benchmark.release, metavar="PROGRAM", help="an older bench-antidiag")
    add("--json", type=Path, metavar="FILE", help="also save the results")
    arguments = parser.parse_intermixed_args()

    tables = [
        gpu,
        searches,
        translated,
        cpu,
        similar,
        hits,
        dna,
        edits,
        variants,
        python_calls,
        peers,
    ]
    tables += [sweep, cliffs, scaling, options]
    rows = [row for table in tables for row in table.rows()]
    if arguments.list:
        print(*(row.name for row in rows), sep="\n")
        parser.exit()
    if not 0 < arguments.share <= 1 or min(arguments.repeat, arguments.jobs) < 1:
        parser.error("--share must be above 0 and at most 1, and --repeat and --jobs at least 1")
    if arguments.inputs and not arguments.inputs.is_dir():
        parser.error(f"{arguments.inputs} is not a folder")
    for pattern in arguments.rows:
        if not any(row.matches(pattern) for row in rows):
            parser.error(f"no row is called '{pattern}'; see --list")
    return arguments, [row for row in rows if any(map(row.matches, arguments.rows))]


def attempt(bench: Benchmark, row: Row) -> Result | SkippedError | FailedError:
    try:
        return row.run(bench)
    except (SkippedError, FailedError) as reason:
        return reason


def attempt_apart(bench: Benchmark, row: Row) -> Result | SkippedError | FailedError:
    """With drivers and files of its own."""
    scratch = Path(tempfile.mkdtemp(dir=bench.scratch))
    with closing(replace(bench, scratch=scratch, drivers={})) as own:
        return attempt(own, row)


def outcomes(
    bench: Benchmark, rows: list[Row], jobs: int
) -> Iterator[tuple[str, Result | SkippedError | FailedError]]:
    """The rows that run side by side come first, so that the rest have the machine alone."""
    together = [row for row in rows if row.one_thread and jobs > 1]
    with ThreadPoolExecutor(jobs) as pool:
        found = pool.map(lambda row: attempt_apart(bench, row), together)
        yield from zip((row.name for row in together), found, strict=True)
    yield from ((row.name, attempt(bench, row)) for row in rows if row not in together)


def run_rows(bench: Benchmark, rows: list[Row], jobs: int, saved: Path | None) -> bool:
    """Prints and saves each result as it comes, and returns whether no row failed."""
    results: dict[str, Result] = {}
    passed = True
    width = max((len(row.name) for row in rows), default=0)
    for name, outcome in outcomes(bench, rows, jobs):
        if isinstance(outcome, Result):
            results[name], line = outcome, str(outcome)
        elif isinstance(outcome, SkippedError):
            line = f"skipped: {outcome}"
        else:
            line, passed = f"FAILED: {outcome}", False
        print(f"{name:<{width}} {line}", flush=True)
        if saved:
            saved.write_text(json.dumps({n: asdict(r) for n, r in results.items()}, indent=1))
    for name, mean in similar.means(results):
        print(f"{name:<{width}} {mean}")
    for cliff in (*sweep.cliffs(results), *cliffs.cliffs(results)):
        print(f"CLIFF: {cliff}")
    return passed


def main() -> int:
    arguments, rows = parse_arguments()
    # No hyphens: ssearch36 takes one in the path of a matrix for an offset.
    with tempfile.TemporaryDirectory(prefix="antidiag_bench_") as scratch:
        bench = Benchmark(
            Path(scratch), arguments.inputs, arguments.share, arguments.repeat, arguments.release
        )
        print(f"inputs: {bench.inputs or 'seeded'}; share {bench.share:g}; {bench.threads} threads")
        with closing(bench):
            if any(row.needs_gpu for row in rows) and not bench.has_gpu():
                print("skipped: the rows that need a GPU, since there is no usable one")
                rows = [row for row in rows if not row.needs_gpu]
            return 0 if run_rows(bench, rows, arguments.jobs, arguments.json) else 1


if __name__ == "__main__":
    try:
        sys.exit(main())
    except SkippedError as reason:
        sys.exit(f"bench: {reason}")
