"""Running the programs: the drivers of drivers/, and whole processes under bench-time."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .workloads import Fields


class FailedError(Exception):
    """A program failed or gave a wrong answer, so the row has no figure."""


class GaveUpError(FailedError):
    """A peer ran out of the memory that it is allowed."""


class SkippedError(Exception):
    """This machine lacks something that the row needs."""


def find_program(name: str) -> str:
    path = shutil.which(name)
    if not path:
        raise SkippedError(f"{name} is not on PATH")
    return path


class Driver:
    """A running driver, which keeps its sequences and its GPU between commands."""

    def __init__(self, program: str) -> None:
        self.name = program
        self.holds: object = None  # what it last loaded
        self.cells = 0.0
        self.process = subprocess.Popen(
            [find_program(self.name)], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, verb: str, fields: Fields) -> Any:
        assert self.process.stdin and self.process.stdout
        words = [
            f"{key}={int(value) if isinstance(value, bool) else value}"
            for key, value in fields.items()
        ]
        print(verb, *words, sep="\t", file=self.process.stdin, flush=True)
        reply = self.process.stdout.readline()
        if not reply.endswith("\n"):
            raise FailedError(f"{self.name} ended with status {self.process.wait()}")
        return json.loads(reply)

    def running(self) -> bool:
        return self.process.poll() is None

    def close(self) -> None:
        if self.running():
            self.process.communicate()


@dataclass(frozen=True)
class Process:
    wall: float
    cpu: float
    peak: int  # resident bytes
    output: Path  # its standard output, until the next process runs


def time_process(
    command: Sequence[object],
    scratch: Path,
    stdin: str = "",
    variables: dict[str, str] | None = None,
) -> Process:
    report, output = scratch / "time.json", scratch / "stdout"
    words = [find_program(str(command[0])), *map(str, command[1:])]
    with output.open("w") as file:
        done = subprocess.run(
            [find_program("bench-time"), report, *words],
            input=stdin,
            stdout=file,
            stderr=subprocess.PIPE,
            env=os.environ | (variables or {}),
            text=True,
            check=False,
        )
    if done.returncode != 0:
        raise FailedError(
            f"{command[0]} ended with status {done.returncode}: {done.stderr.strip()}"
        )
    return Process(**json.loads(report.read_text()), output=output)
