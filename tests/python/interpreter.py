"""Running a script in a Python of its own, for what would disturb the one that tests."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

# A pair that is unrelated, so that no shortcut applies, and that takes minutes on the scalar path.
PRELUDE = """
import multiprocessing, os, pickle, random, signal, sys, threading, time
import antidiag
def dna(seed, length): return "".join(random.Random(seed).choices("ACGT", k=length))
def endless_pair(): return dna(1, 400_000), dna(2, 400_000)
"""


def run_python(script, folder, package=None):
    """What a script prints. It must succeed, and a hang fails by the timeout."""
    path = Path(folder) / "script.py"
    path.write_text(PRELUDE + textwrap.dedent(script))
    variables = os.environ | ({"PYTHONPATH": package} if package else {})
    command = [sys.executable, "-B", "-W", "ignore::DeprecationWarning", path]
    done = subprocess.run(command, capture_output=True, text=True, timeout=300, env=variables)
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return done.stdout.strip()
