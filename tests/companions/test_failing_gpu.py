"""What the companions do when a GPU fails."""

import os

import pytest
from program import attempt, refusal


@pytest.mark.parametrize(
    "words", [["pi", "--samples", 999], ["minmax", "-"], ["sobel", "--width", 200, "-", "-"]]
)
def test_a_failed_launch_or_allocation_prints_no_number(words):
    if "ANTIDIAG_EMULATED" not in os.environ:
        pytest.skip("the emulator is not built")
    how = {"program": os.environ["ANTIDIAG_EMULATED"], "input": b"1 " * 20000}
    failures = []
    for chances in range(20):
        how["env"] = {**os.environ, "ANTIDIAG_EMULATOR_FAIL": str(chances)}
        if attempt(*words, "--device", "gpu", **how).returncode == 0:
            break
        failures.append(refusal(1, *words, "--device", "gpu", **how))
    assert len(failures) < 20 and "launch failed" in failures[-1]
