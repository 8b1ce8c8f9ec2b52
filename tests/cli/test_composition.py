"""A biased composition makes no false hit, and hides no real one."""

import random

import pytest
from program import run, table
from sequences import HBA, HBB, only_sequence, random_dna, reverse_complement, write_fasta


def at_rich(chance, length):
    return "".join(chance.choices("ACGT", [4, 1, 1, 4], k=length))


def hits(*words):
    return table(run("search", "--top", "all", "--max-evalue", 0.001, *words))


@pytest.mark.parametrize("how", [[], ["--all-hits"], ["--score-only"]])
def test_dna_of_80_percent_a_and_t(tmp_path, how):
    chance = random.Random(1)
    genome = at_rich(chance, 100000)
    queries = {f"random{at}": at_rich(chance, 1000) for at in range(10)}
    for at in range(10):
        piece = genome[9000 * at :][:150]
        relative = "".join(at_rich(chance, 1) if chance.random() < 0.2 else c for c in piece)
        queries[f"real{at}"] = reverse_complement(relative) if at % 2 else relative
    files = write_fasta(tmp_path / "q.fa", queries), write_fasta(tmp_path / "t.fa", {"t": genome})
    assert [hit["query"] for hit in hits(*how, *files)] == [f"real{at}" for at in range(10)]
    assert len(hits("--composition", "off", *how, *files)) > 15


def with_stretches(folder, flanks, stretches):
    return [
        write_fasta(folder / name, {name: flank + stretch + flank[::-1]})
        for name, flank, stretch in zip("qt", flanks, stretches, strict=True)
    ]


def test_a_biased_stretch_in_ordinary_proteins(tmp_path):
    chance, usual = random.Random(2), only_sequence(HBA) + only_sequence(HBB)
    flanks = ["".join(chance.choices(usual, k=500)) for _ in "qt"]
    stretches = ["".join(chance.choices("QQQPPHN", k=90)) for _ in "qt"]
    files = with_stretches(tmp_path, flanks, stretches)
    assert hits(*files) == [] and float(hits("--composition=off", *files)[0]["evalue"]) < 1e-9


@pytest.mark.parametrize("turn", [str, reverse_complement])
def test_a_biased_stretch_in_ordinary_dna(tmp_path, turn):
    chance = random.Random(3)
    one, other = ("".join(chance.choices("AAAAAAAAG", k=120)) for _ in "qt")
    files = with_stretches(tmp_path, [random_dna(s, 3000) for s in "qt"], [turn(one), other])
    assert hits(*files) == [] and float(hits("--composition=off", *files)[0]["evalue"]) < 1e-15


def test_ordinary_dna_keeps_its_statistics(tmp_path):
    gene = random_dna(4, 100)
    files = with_stretches(tmp_path, [random_dna(s, 3000) for s in "qt"], [gene, gene])
    assert hits(*files) == hits("--composition=off", *files) != []
