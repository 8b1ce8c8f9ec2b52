"""Fixtures for every folder of Python tests. cli/program.py and cli/sequences.py serve them all."""

import os
import sys
from functools import cache, partial
from pathlib import Path
from types import SimpleNamespace

import pytest

sys.path.append(str(Path(__file__).parent / "cli"))
pytest.register_assert_rewrite("program")
from program import PROGRAM, attempt, refusal, run  # noqa: E402


@cache
def gpu_trouble():
    return attempt("info", "--device", "gpu").stderr.decode().strip()


@pytest.fixture
def gpu():
    if gpu_trouble() and os.environ.get("ANTIDIAG_REQUIRE_GPU") == "1":
        pytest.fail(gpu_trouble())
    if gpu_trouble():
        pytest.skip(gpu_trouble())


@pytest.fixture
def gpu_program(request):
    """The program for a small job on a GPU: the emulator's, where there is no card."""
    emulated = os.environ.get("ANTIDIAG_EMULATED")
    if not gpu_trouble() or not emulated or os.environ.get("ANTIDIAG_REQUIRE_GPU") == "1":
        request.getfixturevalue("gpu")
    return emulated if gpu_trouble() else PROGRAM


@pytest.fixture(params=["cpu", "gpu"])
def each(request):
    """`run`, `attempt` and `refusal` for small jobs, on each device in turn."""
    program = request.getfixturevalue("gpu_program") if request.param == "gpu" else PROGRAM

    def on_device(call, *words, **how):
        return call(*words, "--device", request.param, program=program, **how)

    calls = (run, attempt, refusal)
    return SimpleNamespace(**{call.__name__: partial(on_device, call) for call in calls})
