"""The pi command."""

import math
import os

import pytest
from program import refusal, run, table


def test_defaults():
    (row,) = table(run("pi"))
    assert list(row) == ["estimate", "error", "standard_error", "hits", "samples"]
    assert (row["estimate"], row["hits"], row["samples"]) == ("3.14159732", "78539933", "100000000")
    assert float(row["error"]) == pytest.approx(3.14159732 - math.pi, rel=1e-5)
    assert float(row["standard_error"]) == pytest.approx(
        math.sqrt(math.pi * (4 - math.pi) / 1e8), 1e-4
    )


def test_compare(gpu_program):
    job = "pi", "--samples", "1.00001e5", "--seed", 2**64 - 1
    cpu, gpu = table(run(*job, "--compare", program=gpu_program))
    assert (cpu["device"], gpu["device"]) == ("cpu", "gpu")
    assert cpu["hits"] == gpu["hits"] == table(run(*job, "-t", 1))[0]["hits"]
    assert cpu["hits"] != table(run(*job, "--seed", 0))[0]["hits"]
    assert float(cpu["seconds"]) > 0 and float(gpu["seconds"]) > 0


@pytest.mark.parametrize("option", ["--compare", "--device=gpu"])
def test_no_gpu_is_an_error(option):
    said = refusal(1, "pi", option, env={**os.environ, "CUDA_VISIBLE_DEVICES": ""})
    assert "no usable GPU" in said


@pytest.mark.parametrize(
    "words",
    [["--samples", 0], ["--samples", 1.5], ["--samples", "1e30"], ["--compare", "--device=cpu"]],
)
def test_wrong_command_lines(words):
    refusal(2, "pi", *words)
