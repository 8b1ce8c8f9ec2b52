"""Sites against a search of every position, which shares nothing with the program's."""

import os
import random
import re

import numpy
import pytest
from Bio.Data.IUPACData import ambiguous_dna_values
from program import run, table
from sequences import EXAMPLES, HUMAN, only_sequence, read_fasta, real, reverse_complement
from sequences import write_fasta as write

EDIT = 1000  # a cost is so much for each edit, and 1 more for each gap
NONE = 10**9


def differs(code, letters, protein):
    if code == "N" and not protein:
        return numpy.zeros(len(letters), bool)
    same = code if protein else ambiguous_dna_values[code]
    return ~numpy.isin(letters, list(same.encode()))


def costs_by_end(query, text, gapless, pam, protein):
    """Sellers' table, a row at a time: the least cost of the query that ends after each letter."""
    letters = numpy.frombuffer(text.encode(), numpy.uint8)
    gap = NONE if gapless else EDIT + 1
    slope = numpy.arange(len(text) + 1) * gap
    row = numpy.zeros(len(text) + 1, int)
    for code in query:
        below = row + gap
        below[1:] = numpy.minimum(below[1:], row[:-1] + EDIT * differs(code, letters, protein))
        row = numpy.minimum.accumulate(below - slope) + slope
    for ahead, code in enumerate(pam):
        fails = numpy.append(differs(code, letters, False), [True] * (ahead + 1))
        row[fails[ahead:]] = NONE
    return row


def ends_of(costs, most, gapless):
    edits = numpy.append(costs // EDIT, NONE)
    for end in numpy.flatnonzero(edits <= most):
        if gapless or edits[end] == 0:
            yield end
        elif edits[end - 1] > edits[end]:
            stop = end + numpy.argmax(edits[end:] != edits[end])
            if edits[stop] > edits[end]:
                yield end + numpy.argmin(costs[end:stop])


def expected(queries, targets, most, gapless=False, pam="", circular=False, protein=False):
    """Each site's query, target, strand, letter at the 3' end, and cost."""
    for name, query in queries.items():
        for other, target in targets.items():
            size = len(target)
            for strand in "+" if protein else "+-":
                text = target if strand == "+" else reverse_complement(target)
                costs = costs_by_end(query, text * (1 + 2 * circular), gapless, pam, protein)
                for end in ends_of(costs, min(most, len(query) - (not gapless)), gapless):
                    if not circular or size < end <= 2 * size:
                        place = (end - 1 if strand == "+" else -end) % size
                        yield name, other, strand, place, costs[end]


def site_of(row, query, target, protein):
    """Checks that the CIGAR is true of the letters and of the score."""
    start, end = int(row["target_start"]) - 1, int(row["target_end"])
    assert 0 <= start < len(target)
    forward = row["strand"] == "+"
    ours = iter(query if forward else reverse_complement(query))
    theirs = iter((target * 2)[start : end if end > start else end + len(target)].encode())
    cost = 0
    for op in "".join(op * int(count) for count, op in re.findall(r"(\d+)(\D)", row["cigar"])):
        code, letter = op == "D" or next(ours), op == "I" or next(theirs)
        if op in "=X":
            assert differs(code, [letter], protein)[0] == (op == "X")
        cost += {"=": 0, "X": EDIT}.get(op, EDIT + 1)
    assert not [*ours, *theirs]
    assert int(row["score"]) == -(cost // EDIT)
    place = (end - 1 if forward else start) % len(target)
    return row["query"], row["target"], row["strand"], place, cost


def check(folder, queries, targets, most, job="align", **rules):
    """Returns the command and its output."""
    words = [job, "--max-mismatches" if rules.get("gapless") else "--max-differences", most]
    words += ["--pam", rules["pam"]] if rules.get("pam") else []
    words += ["--circular"] * rules.get("circular", False) + ["--top=all"] * (job == "search")
    words += ["-q", "-f", "tsv", write(folder / "q.fa", queries), write(folder / "t.fa", targets)]
    output = run(*words)
    protein = rules.get("protein", False)
    rows = table(output)
    found = [site_of(row, queries[row["query"]], targets[row["target"]], protein) for row in rows]
    assert found and sorted(found) == sorted(expected(queries, targets, most, **rules))
    return words, output


def spoiled(chance, letters, alphabet):
    for _ in range(chance.randrange(4)):
        at = chance.choice([0, len(letters) - 1, chance.randrange(len(letters))])
        new = "".join(chance.choices(alphabet, k=chance.choice([0, 1, 1, 2])))
        letters = letters[:at] + new + letters[at + 1 :]
    return letters


def repeats(seed, lengths, alphabet="ACGT"):
    """Queries, some periodic, and targets that are mostly spoiled copies of them end to end."""
    chance = random.Random(seed)

    def draw(count):
        return "".join(chance.choices(alphabet, k=count))

    plain = [draw(size) for size in (9, 16, 17, 20, 33)] + [(draw(k) * 18)[:18] for k in (1, 2, 3)]
    dna = alphabet == "ACGT"

    def target(length):
        letters = ""
        while len(letters) < length + 9:
            copy = spoiled(chance, chance.choice(plain) * chance.choice([1, 1, 2]), alphabet)
            copy += chance.choice(["", "AGG", "GGGG", draw(5), draw(60), draw(300)])
            letters += reverse_complement(copy) if dna and chance.random() < 0.5 else copy
        return letters[9 : length + 9]

    queries = [*plain, plain[3][:5] + "NRY" + plain[3][8:]] if dna else plain
    return (
        {f"q{i}": letters for i, letters in enumerate(queries)},
        {f"t{i}": target(length) for i, length in enumerate(lengths)},
    )


@pytest.mark.parametrize("circular", [False, True])
@pytest.mark.parametrize("pam", ["", "NRG"])
@pytest.mark.parametrize(("most", "gapless"), [(0, False), (1, False), (4, False), (3, True)])
def test_sites_in_repeats(tmp_path, most, gapless, pam, circular):
    lengths = [110, 300, 512, 513, 1100, 6000] + [7, 19] * (not circular)
    queries, targets = repeats(f"{most}{pam}", lengths)
    check(tmp_path, queries, targets, most, gapless=gapless, pam=pam, circular=circular)


@pytest.mark.parametrize("gapless", [False, True])
def test_sites_in_proteins(tmp_path, gapless):
    queries, targets = repeats(1, [40, 3000], "ARNDCQEGHILKMFPSTWYV")
    check(tmp_path, queries, targets, 2, gapless=gapless, protein=True)


@pytest.mark.parametrize("gapless", [False, True])
def test_more_differences_than_letters(tmp_path, gapless):
    check(tmp_path, {"q": "GAT"}, {"t": "CCCCGTTTCCAGATCC" * 40}, 5, gapless=gapless)


@pytest.mark.parametrize("job", ["align", "search"])
def test_sites_in_many_reads(tmp_path, job):
    queries, targets = repeats(2, [60] * 260)
    check(tmp_path, {name: queries[name] for name in ("q3", "q4")}, targets, 2, job)


def test_sites_in_a_draft_assembly(tmp_path):
    """Many short contigs are scored together, and the long ones in windows."""
    queries, targets = repeats(4, [60] * 130 + [9000] + [60] * 130 + [8200])
    check(tmp_path, {name: queries[name] for name in ("q3", "q4")}, targets, 2, "search")


@pytest.mark.parametrize("circular", [False, True])
def test_level_runs_that_outlast_the_parts_of_a_scan(tmp_path, circular):
    """A run of A is one level run of ends, which is a site only if nothing better follows it."""
    filler = repeats(5, [15_000])[1]["t0"]
    runs = ["G" + "A" * 20_000 + "G", "G" + "A" * 20_000 + "C", "G" + "T" * 20_000 + "G"]
    target = filler + "ACGTTGCA" * 3000 + filler[:999].join(runs) + "C" + "T" * 20_000 + filler
    queries = {"run": "AAAAAAAAAC", "period": "ACGTTGCAACGTTGCT"}
    words, output = check(tmp_path, queries, {"t": target}, 1, circular=circular)
    assert run(*words, "--threads=3", "--max-memory=1M") == output


def test_every_device_and_budget_gives_the_same_sites(tmp_path):
    words, output = check(tmp_path, *repeats(3, [200, 4000]), 3, circular=True)
    for budget in "2M", "100K":
        assert run(*words, "--threads=3", f"--max-memory={budget}") == output
    for name in re.findall(r"vector instructions: (.*)", run("info"))[0].split():
        assert run(*words, env=os.environ | {"ANTIDIAG_SIMD": name}) == output
    if "ANTIDIAG_EMULATED" in os.environ:
        assert run(*words, "--device=gpu", program=os.environ["ANTIDIAG_EMULATED"]) == output


@pytest.mark.parametrize("rules", [{}, {"pam": "NGG"}, {"gapless": True}])
def test_sites_on_a_real_genome(tmp_path, rules):
    genome = only_sequence(real("hpylori_G27.fa.gz"))
    start = genome.index(reverse_complement("GTGCCAGCAGCCGCGGTAA")) - 100_000
    primers = {"515F": "GTGYCAGCMGCCGCGGTAA", "short": "TTAAAGCGNTWGAR"}
    check(tmp_path, primers, {"G27": genome[max(start, 0) :][:200_000]}, 3, **rules)


@pytest.mark.parametrize("most", [2, 7])
def test_sites_of_the_shipped_primers(tmp_path, most):
    check(tmp_path, read_fasta(EXAMPLES / "primers.fa"), read_fasta(HUMAN), most)


@pytest.mark.parametrize(
    ("most", "query", "target", "sites"),
    [
        (0, "CAG" * 8, "TT" + "CAG" * 12 + "TG", [(start, "24=") for start in range(3, 16, 3)]),
        (1, "GACCTGAAGTCGATACCTGA", "GCGACCTGAAGTCGATACCTGCTGG", [(3, "19=1X")]),
        (0, "NNNNGACCTGAAGTCGATACCTGA", "NTCAGACCTGAAGTCGATACCTGATC", [(1, "24=")]),
    ],
)
def test_overlaps_a_last_mismatch_and_n_on_both_sides(most, query, target, sites):
    rows = table(run("align", "--max-differences", most, "-f", "tsv", "--literal", query, target))
    assert [(int(row["target_start"]), row["cigar"]) for row in rows] == sites
