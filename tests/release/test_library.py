"""A program written against the released headers compiles, links and runs as it did."""

import os
import re
from pathlib import Path

import pytest
from program import ROOT, tool

HERE = Path(__file__).parent
RELEASED, TODAY = HERE / "include", ROOT / "include"
BUILD = Path(os.environ["ANTIDIAG_BUILD"])
LIBRARY = BUILD / "libantidiag.so.1"  # the name that a released program asks the loader for
PRELUDE = "#include <antidiag/compute.h>\n#include <stdio.h>\n"


def text_of(headers):
    return "".join(path.read_text() for path in sorted(headers.glob("antidiag/*.h")))


def code_of(headers):
    return re.sub(r"/\*.*?\*/", "", text_of(headers), flags=re.S)


def prototypes():
    return re.findall(r"^ADIAG_(?:API|CHECKED) ([^;]*;)", code_of(RELEASED), re.M)


def structs(headers):
    """The body of each struct, by its name."""
    return dict(re.findall(r"typedef struct (\w+) \{(.*?)\}", code_of(headers), re.S))


def fields(body):
    return re.findall(r"(\w+)(?:\[\w+\])?[,;]", body)


@pytest.fixture
def compile_and_run(tmp_path):
    def run(source, headers, *libraries):
        sanitize = os.environ.get("ANTIDIAG_SANITIZE")
        flags = ["-std=gnu11", f"-I{headers}", *[f"-fsanitize={sanitize}"] * bool(sanitize)]
        (tmp_path / "main.c").write_text(source)
        tool("cc", *flags, "-o", tmp_path / "main", tmp_path / "main.c", *libraries)
        return tool(tmp_path / "main", env=os.environ | {"LD_LIBRARY_PATH": str(BUILD)})

    return run


@pytest.fixture
def evaluate(compile_and_run):
    """The values of C expressions under these headers."""

    def values(expressions, headers, declarations=""):
        lines = "".join(f'printf("%.17g\\n", (double)({each}));\n' for each in expressions)
        printed = compile_and_run(f"{PRELUDE}{declarations}int main(void) {{{lines}}}", headers)
        return dict(zip(expressions, printed.split(), strict=True))

    return values


@pytest.mark.parametrize("headers", [RELEASED, TODAY], ids=["as-built-then", "built-again"])
def test_the_caller_prints_what_it_did(headers, compile_and_run, expect_record):
    printed = compile_and_run((HERE / "caller/caller.c").read_text(), headers, LIBRARY)
    expect_record(HERE / "caller/caller.txt", printed)


def test_every_function_is_exported_under_its_version():
    exported = tool("nm", "--dynamic", "--defined-only", "--with-symbol-versions", LIBRARY)
    names = {re.search(r"(\w+)\(", prototype)[1] for prototype in prototypes()}
    assert len(names) == 26
    assert names - set(re.findall(r" T (\w+)@@?ANTIDIAG_1$", exported, re.M)) == set()


def test_functions_keep_their_types(compile_and_run):
    """C refuses a second declaration that differs from the first."""
    callbacks = re.findall(r"^typedef [^;{]*\(\*[^;]*;", code_of(RELEASED), re.M)
    again = "\n".join(prototypes() + callbacks)
    assert compile_and_run(f"{PRELUDE}{again}\nint main(void) {{}}", TODAY) == ""


def test_constants_keep_their_values(evaluate):
    enums = "".join(re.findall(r"enum[\w ]*\{(.*?)\}", code_of(RELEASED), re.S))
    names = re.findall(r"ADIAG_\w+", enums)
    names += ["ADIAG_MAX_LENGTH", "ADIAG_MAX_PIXELS", "ADIAG_NOWHERE", "ADIAG_UNSET"]
    assert evaluate(names, TODAY) == evaluate(names, RELEASED)


def test_fields_keep_their_places_and_types(evaluate):
    twins = "".join(f"struct old_{name} {{{body}}};" for name, body in structs(RELEASED).items())
    expressions = []
    for name, body in structs(RELEASED).items():
        for field in fields(body):
            now, then = (
                f"typeof(&(({kind} *)0)->{field})" for kind in (name, f"struct old_{name}")
            )
            expressions += [
                f"offsetof({name}, {field})",
                f"_Generic(({now})0, {then}: 1, default: 0)",
            ]
    assert evaluate(expressions, TODAY, twins) == evaluate(expressions, RELEASED, twins)


def test_frozen_structs_keep_their_fields():
    frozen = re.findall(r"Frozen\. \*/\ntypedef struct (\w+)", text_of(RELEASED))
    assert len(frozen) == 5
    for name in frozen:
        assert fields(structs(TODAY)[name]) == fields(structs(RELEASED)[name])


def test_no_option_is_added_in_the_old_padding(evaluate):
    """A released program leaves any bytes there, yet its `size` says that it has set them."""
    sized = {name: fields(body) for name, body in structs(RELEASED).items() if "size;" in body}
    sizes = evaluate([f"sizeof({name})" for name in sized], RELEASED)
    past_the_old_end = [
        f"offsetof({name}, {field}) >= {sizes[f'sizeof({name})']}"
        for name, released in sized.items()
        for field in fields(structs(TODAY)[name])
        if field not in released
    ]
    assert evaluate(past_the_old_end, TODAY) == dict.fromkeys(past_the_old_end, "1")
