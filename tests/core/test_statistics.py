"""Bit scores and E-values against blastp and blastn, where they find the same raw score."""

import json
import os
import random
import re

import pytest
from program import ROOT, run, table, tool
from sequences import HBA, HBB, HUMAN, only_sequence, write_fasta

USUAL = [("BLOSUM62", 11, 1), ("PAM70", 12, 3), ("+2/-3", 5, 2), ("+1/-3", 3, 2), ("+4/-6", 10, 4)]


def schemes():
    """The usual ones, and every twentieth that is tabulated; all of them at a larger scale."""
    source = (ROOT / "src" / "core" / "karlin.c").read_text()
    rows = re.findall(r'\{"([^"]+)", (\d+), (\d+), \{\d', source)
    assert len(rows) > 100
    step = 20 if os.environ.get("ANTIDIAG_TEST_SCALE", "1") == "1" else 1
    return sorted({*USUAL, *((name, int(o), int(e)) for name, o, e in rows[::step])})


def mutated(rng, letters, share):
    return "".join(rng.choice(letters) if rng.random() < share else one for one in letters)


def write_inputs(folder, dna):
    """A query and a part of it so short that its ends matter, and a database of their relatives."""
    rng = random.Random(1)
    whole = only_sequence(HUMAN)[3400:3800] if dna else only_sequence(HBA) + only_sequence(HBB)
    targets = ["".join(rng.sample(whole, len(whole))) for _ in range(80)]
    for at, length in enumerate(range(30, 150, 5)):
        start = rng.randrange(len(whole) - length)
        relative = mutated(rng, whole[start : start + length], 0.08 if dna else 0.3)
        targets[at] = targets[at][:100] + relative + targets[at][100 + length :]
    targets[-1] = whole[:45]
    queries = {"whole": whole, "part": whole[:60]}
    named = {f"t{at}": letters for at, letters in enumerate(targets)}
    return write_fasta(folder / "q.fa", queries), write_fasta(folder / "t.fa", named)


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    made = {}
    for dna in (False, True):
        query, targets = made[dna] = write_inputs(tmp_path_factory.mktemp("blast"), dna)
        tool("makeblastdb", "-in", targets, "-dbtype", "nucl" if dna else "prot")
    return made


def blast_alignments(*command):
    """From the JSON report, whose E-values have more digits than the table's."""
    for entry in json.loads(tool(*command, "-outfmt", 15))["BlastOutput2"]:
        search = entry["report"]["results"]["search"]
        for hit in search["hits"]:
            for one in hit["hsps"]:
                yield (search["query_title"], hit["description"][0]["title"], one["score"]), one


@pytest.mark.parametrize(("scores", "gap_open", "gap_extend"), schemes())
def test_statistics_agree_with_blast(inputs, scores, gap_open, gap_extend):
    dna = scores.startswith("+")
    query, targets = inputs[dna]
    if dna:
        match, mismatch = scores.split("/")
        blast = ["blastn", "-task", "blastn", "-dust", "no", "-reward", match, "-penalty", mismatch]
        scoring = ["--composition", "off", "--match", match, "--mismatch", mismatch]
    else:
        blast = ["blastp", "-comp_based_stats", "0", "-matrix", scores]
        scoring = ["--composition", "off", "--matrix", scores]
    blast += ["-gapopen", gap_open, "-gapextend", gap_extend, "-query", query, "-db", targets]
    scoring += ["--gap-open", gap_open, "--gap-extend", gap_extend]
    hits = table(run("search", "--top", 80, "--score-only", *scoring, query, targets))
    ours = {(hit["query"], hit["target"], int(hit["score"])): hit for hit in hits}

    both = [(ours[key], theirs) for key, theirs in blast_alignments(*blast) if key in ours]
    assert len(both) >= 10
    for hit, theirs in both:
        assert float(hit["bit_score"]) == pytest.approx(theirs["bit_score"], abs=0.06)
        assert float(hit["evalue"]) == pytest.approx(theirs["evalue"], rel=0.01, abs=1e-180)


@pytest.mark.parametrize("matrix", ["BLOSUM45", "BLOSUM50", "BLOSUM90", "PAM30", "PAM250"])
def test_a_matrix_brings_the_gaps_of_blastp(inputs, matrix):
    query, targets = inputs[False]
    report = tool("blastp", "-matrix", matrix, "-query", query, "-subject", query)
    gaps = re.search(r"Existence: (\d+), Extension: (\d+)", report)
    command = ["search", "--matrix", matrix, query, targets]
    explicit = ["--gap-open", gaps[1], "--gap-extend", gaps[2]]
    assert run(*command) == run(*command, *explicit)
