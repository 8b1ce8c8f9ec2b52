"""Programs that follow the manual of release 1.1 still compile, and print what they did."""

import os
import sys
from pathlib import Path

import pytest
from program import ROOT, run, tool, unsanitized

HERE = Path(__file__).parent
BUILD = Path(os.environ["ANTIDIAG_BUILD"])


@pytest.mark.parametrize("source", sorted(HERE.glob("callers/*.c")), ids=lambda path: path.stem)
def test_a_c_program(source, tmp_path, expect_record):
    sanitize = os.environ.get("ANTIDIAG_SANITIZE")
    flags = ["-std=gnu11", "-Werror", f"-I{ROOT}/include", f"-Wl,-rpath,{BUILD}"]
    flags += [f"-fsanitize={sanitize}"] * bool(sanitize)
    tool("cc", *flags, "-o", tmp_path / "main", source, BUILD / "libantidiag.so")
    expect_record(source.with_suffix(".txt"), run(program=tmp_path / "main"))


@unsanitized
@pytest.mark.parametrize("script", sorted(HERE.glob("callers/*.py")), ids=lambda path: path.stem)
def test_a_python_script(script, expect_record):
    environment = os.environ | {"PYTHONPATH": str(BUILD / "python")}
    printed = run("-B", script, program=sys.executable, cwd=HERE / "inputs", env=environment)
    expect_record(script.with_suffix(".txt"), printed)
