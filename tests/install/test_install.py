"""What `cmake --install` lays down works from outside the source tree."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]

pytestmark = pytest.mark.skipif(
    bool(os.environ.get("ANTIDIAG_SANITIZE")), reason="a sanitized build is not installed"
)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert (done.returncode, done.stderr) == (0, ""), done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since, as an unpacked tarball is."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", os.environ["ANTIDIAG_BUILD"], "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture(scope="module")
def libraries(prefix):
    return next(prefix.rglob("libantidiag.a")).parent


@pytest.fixture(scope="module")
def program(prefix):
    return prefix / "bin/antidiag"


@pytest.fixture(scope="module")
def options(program):
    """Each command's long options."""
    commands = re.findall(r"^  (\w+) ", run(program, "--help").split("Examples")[0], re.M)
    assert {"align", "search", "matrix", "minmax", "sobel", "pi", "info"} <= set(commands)
    return {
        name: set(re.findall(r"\[(--[a-z-]+)", run(program, name, "--usage"))) for name in commands
    }


@pytest.fixture
def example(tmp_path):
    """The first program in docs/library.md, and the output that the page shows for it."""
    page = (SOURCE / "docs/library.md").read_text()
    code, rest = re.search(r"```c\n(.*?)```(.*)", page, re.S).groups()
    assert len(code.splitlines()) <= 20
    (tmp_path / "example.c").write_text(code)
    return tmp_path / "example.c", rest


def check_example(executable, page, libraries):
    output = run(executable, env=os.environ | {"LD_LIBRARY_PATH": str(libraries)})
    assert output.strip() and output.strip() in page


def pkg_config(libraries, *arguments):
    variables = os.environ | {"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    return shlex.split(run("pkg-config", *arguments, "antidiag", env=variables))


def test_the_program_aligns_the_installed_examples(prefix, program):
    examples = prefix / "share/antidiag/examples"
    table = run(program, "align", "-f", "tsv", "mt-human.fa", "mt-orangutan.fa", cwd=examples)
    assert table.splitlines()[1].split("\t")[9] == "20288"


def test_the_data_comes_with_its_credits(prefix):
    assert "NCBI" in (prefix / "share/antidiag/README.md").read_text()
    assert (prefix / "share/antidiag/matrices/BLOSUM62").is_file()


@pytest.mark.parametrize("library", ["shared", "static"])
def test_each_library_gives_the_program_s_answer(program, library):
    linked = Path(os.environ["ANTIDIAG_BUILD"]) / f"antidiag-{library}"
    arguments = ["search", SOURCE / "data/examples/hba.fa", SOURCE / "data/examples/globins.fa"]
    assert run(linked, *arguments) == run(program, *arguments)


def test_the_soname_and_the_libraries_that_it_needs(libraries, program):
    version = pkg_config(libraries, "--modversion")[0]
    assert run(program, "--version").split() == ["antidiag", version]
    dynamic = run("readelf", "--dynamic", libraries / "libantidiag.so.2")
    assert "soname: [libantidiag.so.2]" in dynamic
    assert not re.search(r"libhts|libpng|libcuda", dynamic)


@pytest.mark.parametrize(("name", "table"), [("so", "--dynamic"), ("a", "--extern-only")])
def test_a_library_exports_what_the_headers_declare_and_no_more(prefix, libraries, name, table):
    headers = "".join(path.read_text() for path in prefix.glob("include/antidiag/*.h"))
    declared = set(re.findall(r"^ADIAG_(?:API|CHECKED)\s[^(]*?(adiag_\w+)\(", headers, re.M))
    symbols = run("nm", table, "--defined-only", libraries / f"libantidiag.{name}")
    assert set(re.findall(r"^\w+ [^A] ([^@\s]+)", symbols, re.M)) == declared
    assert "adiag_align" in declared


def test_the_library_neither_prints_nor_exits(libraries):
    if "cudaLaunch" in run("nm", libraries / "libantidiag.a"):
        pytest.skip("the CUDA runtime inside has needs of its own")
    needed = set(run("nm", "--undefined-only", libraries / "libantidiag.a").split())
    assert "free" in needed
    assert not needed & {"exit", "_exit", "abort", "printf", "puts", "perror", "stdout", "stderr"}


@pytest.mark.parametrize("header", ["antidiag.h", "compute.h"])
@pytest.mark.parametrize(("compiler", "standard"), [("cc", "c99"), ("c++", "c++11")])
def test_a_header_stands_alone(prefix, libraries, tmp_path, header, compiler, standard):
    macros = re.findall(
        r"#define (ADIAG_\w+)_INIT", (prefix / "include/antidiag" / header).read_text()
    )
    source = tmp_path / ("alone.c" if compiler == "cc" else "alone.cpp")
    source.write_text(
        f"#include <antidiag/{header}>\n"
        + "".join(f"{name.lower()} {name.lower()}_value = {name}_INIT;\n" for name in macros)
        + "int main(void) { return !adiag_version(); }\n"
    )
    flags = pkg_config(libraries, "--cflags", "--libs")
    run(compiler, f"-std={standard}", *STRICT, source, "-o", tmp_path / "alone", *flags)


@pytest.mark.parametrize("static", [False, True])
def test_the_example_builds_with_pkg_config(libraries, example, tmp_path, static):
    source, page = example
    flags = pkg_config(libraries, "--cflags", "--libs", *["--static"] * static)
    if static:
        flags[flags.index("-lantidiag")] = "-l:libantidiag.a"
    run("cc", "-std=c11", *STRICT, source, "-o", tmp_path / "example", *flags)
    check_example(tmp_path / "example", page, tmp_path if static else libraries)


def test_the_example_builds_with_cmake(prefix, libraries, example, tmp_path):
    (tmp_path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\n"
        "project(example C)\n"
        "find_package(antidiag 2.0 REQUIRED)\n"
        "foreach(library antidiag antidiag_static)\n"
        "  add_executable(with_${library} example.c)\n"
        "  target_link_libraries(with_${library} antidiag::${library})\n"
        "endforeach()\n"
    )
    build = tmp_path / "build"
    run("cmake", "-S", tmp_path, "-B", build, "-G", "Ninja", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", build)
    check_example(build / "with_antidiag", example[1], libraries)
    check_example(build / "with_antidiag_static", example[1], tmp_path)


def test_the_man_page_has_every_command_and_option(prefix, options):
    page = prefix / "share/man/man1/antidiag.1"
    text = run("groff", "-man", "-ww", "-Tascii", "-P-cbou", "-rLL=200n", page)
    sections = dict(re.findall(r"^   antidiag (\w+)(.*?)(?=^   \w|^\w)", text, re.M | re.S))
    assert sections.keys() == options.keys()
    for command, names in options.items():
        assert names <= set(re.findall(r"--[a-z-]+", sections[command]))


def complete(prefix, *words):
    script = """. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
        _antidiag "$1"; echo "${COMPREPLY[@]}" """
    completion = prefix / "share/bash-completion/completions/antidiag"
    return run("bash", "-c", script, "bash", completion, prefix / "bin/antidiag", *words).split()


def test_completion_offers_commands_and_options(prefix, options):
    assert complete(prefix, "se") == ["search"]
    assert complete(prefix, "align", "--mode", "=", "gl") == ["global", "glocal"]
    assert complete(prefix, "align", "query.fa", "") == []
    for command, names in options.items():
        assert set(complete(prefix, command, "--")) == names


@pytest.mark.parametrize(
    "words",
    [
        *(f"align --{name}" for name in ("alphabet", "strand", "mode", "free-ends", "format")),
        *(
            "align --preset",
            "align --matrix",
            "search --format",
            "matrix --format",
            "matrix --show",
        ),
    ],
)
def test_completion_offers_only_values_that_the_program_takes(prefix, program, words):
    def parses(value):
        command = [program, *words.split(), value, "--literal", "ACGT", "ACGT"]
        return b"unknown" not in subprocess.run(command, capture_output=True).stderr

    values = complete(prefix, *words.split(), "")
    assert values and all(map(parses, values))
    assert not parses("nonsense")
