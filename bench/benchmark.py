"""Checked measurements of a workload, inside the library's calls or as a whole process."""

import os
import statistics
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path

from .programs import Driver, FailedError, Process, time_process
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
    wall: float
    cpu: float
    kernel: float
    pruned_cells: float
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


@dataclass
class Benchmark:
    scratch: Path
    inputs: Path | None = None
    share: float = 1
    repeat: int = 1
    threads: int = field(default_factory=lambda: len(os.sched_getaffinity(0)))
    drivers: dict[str, Driver] = field(default_factory=dict)

    def driver(self, aligner: str) -> Driver:
        if aligner not in self.drivers or not self.drivers[aligner].running():
            self.drivers[aligner] = Driver(aligner)
        return self.drivers[aligner]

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

    def time(self, task: Task, fields: Fields, aligner: str = "antidiag") -> Timing:
        """Times the library's calls, leaving the answer for the caller to check."""
        driver = self.load(task, aligner)
        request: Fields = {"cigar": task.cigar, "search": task.search, "min_runs": self.repeat}
        runs = driver.ask("measure", task.workload.scoring | request | fields)
        answers = [Answer(run["score_sum"], run["reversed"]) for run in runs]
        for answer in answers:
            expect(answer, answers[0])
        wall, cpu, kernel = (
            statistics.median(run[clock] for run in runs[1:] or runs)
            for clock in ("wall", "cpu", "kernel")
        )
        strands = 2 if task.workload.scoring.get("strand") == "both" else 1
        rest = {key: runs[-1][key] for key in ("pruned_cells", "device_peak", "engine", "check")}
        return Timing(driver.cells * strands, wall, cpu, kernel, answer=answers[0], **rest)

    def measure(self, task: Task, fields: Fields) -> Timing:
        """Times antidiag, checked by the known answer or else by a sample of the pairs."""
        known = self.known_answer(task)
        timing = self.time(task, fields | {"sample": known is None})
        if known is None:
            return timing
        expect(timing.answer, known)
        return replace(timing, check="known answer")

    def whole(
        self, task: Task, options: list[str], expected: Answer, simd: object = None
    ) -> Process:
        """Times the program from its input files to its output file; the median run."""
        output = self.scratch / "output.tsv"
        command = ["antidiag", "search" if task.search else "align", "-q", "-o", str(output)]
        command += [f"--{key}={value}" for key, value in task.workload.scoring.items()]
        command += ["--paired"] * task.workload.shape.paired + ["--score-only"] * (not task.cigar)
        command += [*options, *map(str, self.files(task))]
        variables = {"ANTIDIAG_SIMD": str(simd)} if simd else {}
        self.close()  # a GPU that another process holds open starts a third sooner
        runs = []
        for _ in range(self.repeat):
            runs.append(time_process(command, self.scratch, variables=variables))
            expect(read_answer(output, task.cigar), expected)
            output.unlink()
        return sorted(runs, key=lambda run: run.wall)[len(runs) // 2]
