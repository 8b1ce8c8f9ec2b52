"""Checks the structure of the source. Run from the top of the tree: python3 tools/layers.py BUILD

Includes and calls point one way through the layers, no files call each other in a cycle, and no
two types share a name. Calls are read from the symbols of the object files, so the program must
have been built in BUILD. A call through a pointer that a higher layer handed down is no fault.
"""

import argparse
import json
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

# The layers that each may use beside itself. Any may include the public headers.
ALLOWED = {
    "base": set(),
    "core": {"base"},
    "device": {"base"},
    "cpu": {"core", "base"},
    "gpu": {"core", "device", "base"},
    "compute": {"device", "base"},
    "cuda": {"gpu", "compute", "core", "device", "base"},
    "shortcuts": {"cpu", "gpu", "core", "base"},
    "runtime": {"shortcuts", "cpu", "gpu", "core", "device", "base"},
    "pairs": {"runtime", "shortcuts", "gpu", "core", "device", "base"},
    "hits": {"pairs", "runtime", "core", "base"},
    "seeds": {"runtime", "shortcuts", "core", "base"},
    "search": {"hits", "seeds", "pairs", "runtime", "shortcuts", "gpu", "core", "base"},
    "variants": {"pairs", "runtime", "shortcuts", "core", "base"},
    "api": {
        "variants",
        "search",
        "seeds",
        "pairs",
        "runtime",
        "cpu",
        "compute",
        "core",
        "device",
        "base",
    },
    "io": {"base"},
    "pipeline": {"io", "base"},
    "cli": {"pipeline", "io", "base"},
}
PROGRAM_LAYERS = {"io", "pipeline", "cli"}  # these call the library as any user does
CUDA_CALLERS = {"gpu", "compute", "device"}  # cuda/ defines what their headers declare

# Outside libraries, by the start of their headers' names, and the layers that may use them.
CONFINED = {
    ("cuda", "cooperative_groups", "cub/", "curand", "kernel.cuh"): {"cuda"},
    ("htslib/", "png.h", "zlib.h", "lzma.h", "bzlib.h", "zstd.h"): {"io", "cli"},
    ("argp.h",): {"cli"},
}

# Headers of which a build takes one, and which so define the same types.
ALTERNATIVES = {"x86.h", "neon.h"}

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')
# Formatting starts each definition at file scope in the first column.
TYPE_DEFINITION = re.compile(
    r"""^(?:template\ <.*>\ )?(?:typedef\ )?(?:struct|union|enum\ class|enum|class)
          \ (?:\w+\(\w+\)\ )?(\w+)(?:\ :\ .*)?\ \{            # struct name {
      | ^typedef\ \w+\ \{(?:.*|(?s:.*?)^)\}\ (\w+);             # typedef struct { ... } name;
      | ^typedef\ [^;{(]*\(\*?(\w+)\)\(                        # typedef void (*name)(...);
      | ^typedef\ (?!struct|union|enum)[^;{(\[]*?(\w+)(?:[;\[]|\s+__attr)  # typedef int name;
      | ^(?:template\ <.*>\ )?using\ (\w+)\ =""",
    re.M | re.X,
)


def files_under(*folders: str) -> list[Path]:
    return sorted(path for name in folders for path in Path(name).rglob("*") if path.is_file())


def layer_of(path: Path) -> str:
    # The stand-in for cuda/ in a build without it sees what cuda/ sees.
    if path.is_relative_to("cuda") or path.is_relative_to("src/device/absent"):
        return "cuda"
    return path.parts[1]


def may_use(layer: str, owner: str) -> bool:
    return owner == layer or owner in ALLOWED[layer]


def objection_to_include(layer: str, header: str) -> str | None:
    if ".." in Path(header).parts:
        return "includes are written from src/, without '..'"
    for prefixes, users in CONFINED.items():
        if header.startswith(prefixes):
            return None if layer in users else f"it belongs in {' and '.join(sorted(users))} only"
    owner = header.partition("/")[0]
    if owner in ALLOWED and not may_use(layer, owner):
        return f"{layer} may not use {owner}"
    return None


def wrong_includes() -> Iterator[str]:
    for path in files_under("src", "cuda"):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            include = INCLUDE.match(line)
            if include and (reason := objection_to_include(layer_of(path), include[1])):
                yield f"{path}:{number}: {include[1]}: {reason}"


def object_files(build: Path) -> dict[Path, Path]:
    """The source of each object file of the library and the program, not the tests' copies."""
    sources = {path.resolve(): path for path in files_under("src", "cuda")}
    found = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        output = Path(entry["directory"], words[words.index("-o") + 1])
        source = sources.get(Path(entry["file"]).resolve())
        if source and not output.resolve().is_relative_to(build.resolve() / "tests"):
            found[output] = source
    return found


def read_calls(build: Path) -> list[tuple[Path, str, Path]]:
    """Each file that uses a function or variable of another: the user, the name and the owner."""
    owners, uses = {}, set()
    for output, source in object_files(build).items():
        if not output.exists():
            raise SystemExit(f"{source} is not built in {build}")
        command = ["nm", "--extern-only", "--portability", str(output)]
        for line in subprocess.check_output(command, text=True).splitlines():
            name, kind = line.split()[:2]
            if kind == "U":
                uses.add((source, name))
            else:
                owners[name] = source
    return [(user, name, owners[name]) for user, name in sorted(uses) if name in owners]


def wrong_calls(calls: list[tuple[Path, str, Path]]) -> Iterator[str]:
    for user, name, owner in calls:
        layer, called = layer_of(user), layer_of(owner)
        public = layer in PROGRAM_LAYERS and name.startswith("adiag_")
        if not (may_use(layer, called) or public or (called == "cuda" and layer in CUDA_CALLERS)):
            yield f"{user}: calls {name} in {owner}: {layer} may not use {called}"


def cycles(calls: list[tuple[Path, str, Path]]) -> Iterator[str]:
    graph: dict[Path, dict[Path, str]] = defaultdict(dict)
    for user, name, owner in calls:
        graph[user][owner] = name
    while True:
        try:
            TopologicalSorter(graph).prepare()
            return
        except CycleError as error:
            ring = error.args[1][::-1]
            steps = (f"{graph[a][b]} in {b}" for a, b in zip(ring, ring[1:], strict=False))
            yield f"{ring[0]}: a cycle: it calls {', which calls '.join(steps)}"
            del graph[ring[0]][ring[1]]


def shared_type_names() -> Iterator[str]:
    places = defaultdict(set)
    for path in files_under("src", "cuda", "include"):
        for found in TYPE_DEFINITION.finditer(path.read_text(encoding="utf-8")):
            places[found[found.lastindex or 0]].add(path)
    for name, paths in sorted(places.items()):
        if len({path.parent if path.name in ALTERNATIVES else path for path in paths}) > 1:
            yield f"the type {name} is defined in {' and '.join(map(str, sorted(paths)))}"


def faults(build: Path) -> list[str]:
    if unknown := [path for path in sorted(Path("src").iterdir()) if path.name not in ALLOWED]:
        return [f"{path}: not a known layer" for path in unknown]
    calls = read_calls(build)
    return [*wrong_includes(), *wrong_calls(calls), *cycles(calls), *shared_type_names()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, nargs="?", default="build", metavar="BUILD")
    found = faults(parser.parse_args().build)
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
