"""Checked measurements of a workload, inside the library's calls or as a whole process."""

import gzip
import os
import statistics
import zlib
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from .programs import Driver, FailedError, GaveUpError, Process, time_process
from .workloads import Answer, Fields, Workload, fingerprint


@dataclass(frozen=True)
class Task:
    workload: Workload
    cigar: bool = False
    search: bool = False  # each query's top ten, not every pair
    share: float = 1  # of the workload's pairs


@dataclass(frozen=True)
class Timing:
    """Medians in seconds, over the runs after the first if there was more than one."""

    cells: float
    pairs: int
    wall: float
    cpu: float
    kernel: float
    filled_cells: float
    ruled_out_cells: float
    device_peak: int
    engine: str
    answer: Answer
    check: str

    def gcups(self, seconds: float) -> float:
        return self.cells / seconds / 1e9


def expect(found: Answer, expected: Answer) -> None:
    if found != expected:
        raise FailedError(f"wrong answer: {found}, not {expected}")


def read_answer(path: Path, cigar: bool) -> Answer:
    """Adds up a table that antidiag wrote."""
    score_sum, reversed_count = 0.0, 0
    with path.open() as file:
        header = next(file).split()
        score, strand, last = (header.index(name) for name in ("score", "strand", "cigar"))
        for line in file:
            row = line.split()
            if cigar and row[last] == "*" and row[score] != "0":
                raise FailedError(f"wrong answer: {row[0]} has no CIGAR")
            score_sum += float(row[score])
            reversed_count += row[strand] == "-"
    return Answer(round(score_sum, 2), reversed_count)


def read_sequences(path: Path) -> list[str]:
    """The letters of each record of a FASTA file."""
    with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as file:
        records = file.read().split("\n>")
    return ["".join(record.partition("\n")[2].split()).upper() for record in records]


@dataclass
class Benchmark:
    scratch: Path
    inputs: Path | None = None
    share: float = 1
    repeat: int = 1
    release: str = "bench-release"  # an earlier release's bench-antidiag
    threads: int = field(default_factory=lambda: len(os.sched_getaffinity(0)))
    drivers: dict[str, Driver] = field(default_factory=dict)

    def driver(self, aligner: str) -> Driver:
        if aligner not in self.drivers or not self.drivers[aligner].running():
            self.drivers[aligner] = Driver(
                self.release if aligner == "release" else f"bench-{aligner}"
            )
        return self.drivers[aligner]

    @property
    def output(self) -> Path:
        """What the program last wrote."""
        return self.scratch / "output.tsv"

    def has_gpu(self) -> bool:
        return bool(self.driver("antidiag").ask("gpus", {})["count"])

    def close(self) -> None:
        for driver in self.drivers.values():
            driver.close()
        self.drivers.clear()

    def given_files(self, workload: Workload) -> tuple[Path, Path] | None:
        return workload.files(self.inputs) if self.inputs else None

    def known_answer(self, task: Task) -> Answer | None:
        files = self.given_files(task.workload)
        if task.share < 1 or not files or fingerprint(files) != task.workload.fingerprint:
            return None
        return task.workload.top_ten if task.search else task.workload.answer

    def load(self, task: Task, aligner: str = "antidiag") -> Driver:
        """The aligner's driver, holding the task's sequences."""
        driver, shape = self.driver(aligner), task.workload.shape
        files = self.given_files(task.workload)
        if driver.holds != (shape, files, task.share):
            if files:
                driver.ask("load", asdict(shape) | {"queries": files[0], "targets": files[1]})
            else:
                driver.ask("generate", asdict(shape))
            if task.workload.query_length:
                driver.ask("pick", {"length": task.workload.query_length})
            driver.cells = driver.ask("cut", {"share": task.share})["cells"]
            driver.holds = (shape, files, task.share)
        return driver

    def files(self, task: Task) -> tuple[Path, Path]:
        given = self.given_files(task.workload)
        if given and task.share == 1:
            return given
        query, target = self.scratch / "queries.fa", self.scratch / "targets.fa"
        self.load(task).ask("write", {"queries": query, "targets": target})
        return query, target

    def write(self, name: str, sequences: list[str]) -> Path:
        """A FASTA file whose records are named by their indices."""
        path = self.scratch / f"{name}.fa"
        path.write_text("".join(f">{i}\n{letters}\n" for i, letters in enumerate(sequences)))
        return path

    def time(self, task: Task, fields: Fields, aligner: str = "antidiag") -> Timing:
        """Times the library's calls, leaving the answer for the caller to check."""
        driver = self.load(task, aligner)
        request: Fields = {"cigar": task.cigar, "search": task.search, "min_runs": self.repeat}
        runs = driver.ask("measure", task.workload.scoring | request | fields)
        if runs[-1].get("gave_up"):
            raise GaveUpError(f"{runs[-1]['engine']} ran out of memory")
        answers = [Answer(run["score_sum"], run["reversed"]) for run in runs]
        for answer in answers:
            expect(answer, answers[0])
        wall, cpu, kernel = (
            statistics.median(run[clock] for run in runs[1:] or runs)
            for clock in ("wall", "cpu", "kernel")
        )
        strands = 2 if task.workload.scoring.get("strand") == "both" else 1
        rest = {key: runs[-1][key] for key in ("device_peak", "engine", "check")}
        rest |= {key: runs[-1].get(key, 0) for key in ("pairs", "filled_cells", "ruled_out_cells")}
        return Timing(
            driver.cells * strands, wall=wall, cpu=cpu, kernel=kernel, answer=answers[0], **rest
        )

    def measure(self, task: Task, fields: Fields) -> Timing:
        """Times antidiag, checked by the known answer or else by a sample of the pairs."""
        known = self.known_answer(task)
        timing = self.time(task, fields | {"sample": known is None})
        if known is None:
            return timing
        expect(timing.answer, known)
        return replace(timing, check="known answer")

    def run_program(
        self, words: Sequence[object], check: Callable[[Path], None], simd: object = None
    ) -> Process:
        """Times the program from its input files to its output file; the median run."""
        command = ["antidiag", words[0], "-q", "-o", self.output, *words[1:]]
        variables = {"ANTIDIAG_SIMD": str(simd)} if simd else {}
        self.close()  # a GPU that another process holds open starts a third sooner
        runs, checksums = [], set()
        for _ in range(self.repeat):
            self.output.unlink(missing_ok=True)
            runs.append(time_process(command, self.scratch, variables=variables))
            checksums.add(zlib.crc32(self.output.read_bytes()))
        if len(checksums) > 1:
            raise FailedError("wrong answer: two runs wrote different files")
        check(self.output)
        return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]

    def whole(
        self, task: Task, options: list[str], expected: Answer, simd: object = None
    ) -> Process:
        """Times the program on a task."""
        shape, files = task.workload.shape, self.files(task)
        words: list[object] = ["search" if task.search else "align", *options]
        as_peers: Fields = {"max-evalue": "inf"} if task.search else {"strand": "forward"}
        words += [f"--{key}={value}" for key, value in (as_peers | task.workload.scoring).items()]
        words += ["--paired"] * shape.paired + ["--score-only"] * (not task.cigar)
        words += ["--all-vs-all", files[0]] if shape.all_vs_all else files
        return self.run_program(
            words, lambda path: expect(read_answer(path, task.cigar), expected), simd
        )
