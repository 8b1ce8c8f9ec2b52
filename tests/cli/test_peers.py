"""The presets and the statistics, against the programs that they stand for."""

import re

import pytest
from program import fields, run, table, tool
from sequences import (
    GLOBINS,
    HBA,
    HBB,
    HUMAN,
    ORANGUTAN,
    only_sequence,
    read_fasta,
    reverse_complement,
    write_fasta,
)


@pytest.fixture(params=["protein", "dna"])
def pairs(request, tmp_path):
    """One query, and targets that are related to it to various degrees, or overlap it in part."""
    if request.param == "protein":
        alpha, beta = only_sequence(HBA), only_sequence(HBB)
        parts = {"end": beta[40:], "start": beta[:70], "cut": alpha[:50] + alpha[75:]}
        targets = read_fasta(GLOBINS) | parts | {"backwards": beta[::-1]}
        return request.param, HBA, write_fasta(tmp_path / "t.fa", targets)
    human, orangutan = only_sequence(HUMAN), only_sequence(ORANGUTAN)
    targets = {f"at{at}": orangutan[at : at + 500] for at in [*range(1100, 1900, 100), 9000]}
    targets["reversed"] = reverse_complement(orangutan[1400:1800])
    query = write_fasta(tmp_path / "q.fa", {"human": human[2000:2450]})
    return request.param, query, write_fasta(tmp_path / "t.fa", targets)


def our_scores(preset, query, targets):
    rows = table(
        run("align", "--score-only", "--strand=forward", "--preset", preset, query, targets)
    )
    return {row["target"]: float(row["score"]) for row in rows}


@pytest.mark.parametrize("name", ["water", "needle"])
def test_emboss(pairs, name):
    _, query, targets = pairs
    report = tool(name, "-auto", "-stdout", "-asequence", query, "-bsequence", targets)
    theirs = re.findall(r"# 2: (\S+).*?# Score: (\S+)", report, re.DOTALL)
    assert our_scores(name, query, targets) == {target: float(score) for target, score in theirs}


def test_ssearch(pairs):
    alphabet, query, targets = pairs
    forward = ["-n", "-3"] if alphabet == "dna" else ["-p"]
    report = tool("ssearch36", "-q", "-T", "1", "-z", "-1", "-m", "10", *forward, query, targets)
    theirs = re.findall(r"^>>([^>\s]\S*).*?; sw_score: (\d+)", report, re.DOTALL | re.MULTILINE)
    best = {target: float(score) for target, score in reversed(theirs)}
    assert our_scores("ssearch", query, targets) == best


def test_blast_gives_the_same_bit_scores_and_near_evalues(pairs, tmp_path):
    alphabet, query, targets = pairs
    database = tmp_path / "database"
    kind = "nucl" if alphabet == "dna" else "prot"
    tool("makeblastdb", "-in", targets, "-dbtype", kind, "-out", database)
    blast = "blastn -task blastn -dust no" if alphabet == "dna" else "blastp -comp_based_stats 0"
    words = ["-query", query, "-db", database, "-max_hsps", "1", "-outfmt", "6 std score"]
    theirs = {line[1]: line for line in fields(tool(*blast.split(), *words))}
    scores = {row["target"]: row["score"] for row in table(run("search", query, targets))}
    ours = fields(run("search", "--composition", "off", "-f", "blast6", query, targets))
    alike = [line for line in ours if line[1] in theirs and theirs[line[1]][12] == scores[line[1]]]
    assert len(alike) >= 7
    for line in alike:
        known = theirs[line[1]]
        assert line[11] == known[11]
        assert float(line[10]) == pytest.approx(float(known[10]), rel=0.1, abs=0)
    same_rows = [line[1] for line in alike if line[:10] == theirs[line[1]][:10]]
    assert len(same_rows) >= 5 and (alphabet == "protein" or "reversed" in same_rows)
