"""The layer check finds each kind of wrong include, call and type name, in a small tree."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

CHECK = Path(__file__).resolve().parents[2] / "tools/layers.py"


@pytest.fixture
def check(tmp_path):
    def run(files, objection):
        (tmp_path / "build").mkdir()
        (tmp_path / "src").mkdir()
        commands = []
        for number, (name, text) in enumerate(files.items()):
            path = tmp_path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text + "\n")
            if path.suffix == ".c":
                command = f"cc -c {path} -o {number}.o"
                subprocess.run(command.split(), cwd=tmp_path / "build", check=True)
                commands.append(
                    {"directory": f"{tmp_path}/build", "command": command, "file": str(path)}
                )
        (tmp_path / "build/compile_commands.json").write_text(json.dumps(commands))
        done = subprocess.run([sys.executable, CHECK], cwd=tmp_path, capture_output=True, text=True)
        assert done.returncode == bool(objection), done.stderr
        assert objection in done.stderr

    return run


def function(name, calls=None):
    return f"void {calls}(void); void {name}(void) {{ {calls}(); }}" if calls else f"int {name};"


@pytest.mark.parametrize(
    ("folder", "header", "objection"),
    [
        ("src/cpu", '"core/engine.h"', ""),
        ("src/cli", '"base/memory.h"', ""),
        ("src/shortcuts", '"cpu/kernels/simd.h"', ""),
        ("cuda", "<cuda_runtime.h>", ""),
        ("src/core", '"cpu/cpu.h"', "core may not use cpu"),
        ("src/cpu/kernels", '"device/device.h"', "cpu may not use device"),
        ("src/cli", '"core/cigar.h"', "cli may not use core"),
        ("src/pipeline", '"cli/options.h"', "pipeline may not use cli"),
        ("src/pipeline", "<argp.h>", "belongs in cli"),
        ("src/gpu", "<cuda_runtime.h>", "belongs in cuda"),
        ("src/api", "<htslib/sam.h>", "belongs in cli and io"),
        ("src/base", '"../core/engine.h"', "without '..'"),
        ("src/extras", "<stdio.h>", "not a known layer"),
    ],
)
def test_an_include(check, folder, header, objection):
    check({f"{folder}/file.h": f"#include {header}"}, objection)


@pytest.mark.parametrize(
    ("user", "name", "owner", "objection"),
    [
        ("api", "run", "search", ""),
        ("io", "adiag_align", "api", ""),
        ("gpu", "launch", "device/absent", ""),
        ("compute", "adiag_type_size", "api", "compute may not use api"),
        ("cli", "check_batch", "api", "cli may not use api"),
        ("cpu", "launch", "device/absent", "cpu may not use cuda"),
    ],
)
def test_a_call(check, user, name, owner, objection):
    check({f"src/{user}/a.c": function("a", name), f"src/{owner}/b.c": function(name)}, objection)


@pytest.mark.parametrize(("last_calls", "objection"), [(None, ""), ("a", "a cycle")])
def test_a_cycle(check, last_calls, objection):
    calls = {"a": "b", "b": "c", "c": last_calls}
    check({f"src/io/{name}.c": function(name, calls[name]) for name in calls}, objection)


@pytest.mark.parametrize(
    ("second", "twice"),
    [
        ("typedef struct tile tile;", False),
        ("struct tile *first_tile(void);", False),
        ("struct tile {\n    int rows;\n};", True),
        ("typedef struct {\n    int rows;\n} tile;", True),
        ("typedef enum tile { SMALL, LARGE } tile;", True),
        ("typedef enum { SMALL, LARGE } tile;", True),
        ("typedef int16_t tile[8];", True),
        ("typedef void (*tile)(int rows);", True),
        ("template <class T> struct alignas(16) tile {\n};", True),
        ("using tile = int;", True),
    ],
)
def test_a_type_name(check, second, twice):
    first = "typedef struct tile {\n    int columns;\n} tile;"
    check({"src/cpu/a.h": first, "cuda/b.cuh": second}, "the type tile is defined in" * twice)
