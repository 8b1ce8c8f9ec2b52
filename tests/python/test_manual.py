"""The examples run, and the stubs and the manual describe the module as it is."""

import doctest
import inspect
import re
import sys

import antidiag
import pytest
from program import ROOT, run

PAGE = (ROOT / "docs/python.md").read_text()


def test_the_examples_give_what_they_show(monkeypatch):
    for library in ("Bio", "pandas", "tqdm"):
        pytest.importorskip(library)
    monkeypatch.chdir(ROOT)
    examples = "\n".join(re.findall(r"```pycon\n(.*?)```", PAGE, re.S))
    examples = re.sub(r"\n\n(?!>>>)", "\n<BLANKLINE>\n", examples)
    parsed = doctest.DocTestParser().get_doctest(examples, {}, "docs/python.md", None, 0)
    outcome = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(parsed)
    assert outcome.failed == 0 and outcome.attempted > 20
    assert doctest.testmod(antidiag) == (0, 2)


def test_the_readme_s_script_runs(monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    exec(re.search(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), re.S)[1], {})
    assert "Score:" in capsys.readouterr().out


def test_the_table_of_other_aligners_calls_is_right():
    """Each cell is an expression, and those of a row have one value."""
    names = {"antidiag": antidiag, "query": "TTGATTACAGGATTTACACC", "target": "AGATTACAGATCACAGG"}
    rows = re.findall(r"^\| [^|]*\| `((\w+)\.[^`]*)` \| `(antidiag\.[^`]*)` \|$", PAGE, re.M)
    assert {peer for _, peer, _ in rows} == {"Align", "parasail", "edlib"}
    for theirs, peer, ours in rows:
        names[peer] = pytest.importorskip("Bio.Align" if peer == "Align" else peer)
        assert eval(theirs, names) == eval(ours, names), theirs


def test_every_public_name_is_explained():
    for owner in (antidiag.Aligner, antidiag.Alignment, antidiag.Alignments):
        for name, member in inspect.getmembers(owner):
            if not name.startswith("_") and name not in ("index", "count"):
                assert member.__doc__ and re.search(rf"[`.]{name}\b", PAGE), name
    for name in antidiag._settings.Options.__annotations__:
        assert f"`{name}`" in PAGE and name in antidiag.Aligner.__doc__, name


def test_the_stubs_are_the_module_s(tmp_path):
    pytest.importorskip("mypy")
    run(
        "-m",
        "mypy.stubtest",
        "antidiag._native",
        "--mypy-config-file",
        ROOT / "pyproject.toml",
        program=sys.executable,
        cwd=tmp_path,
    )


def test_the_version_is_the_program_s():
    assert run("--version").split() == ["antidiag", antidiag.__version__]
