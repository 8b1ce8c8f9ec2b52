"""The same jobs and the same mistakes get the same rows, errors and warnings as in the program."""

import re
import warnings

import antidiag
import pytest
from antidiag._settings import OPTIONS, Options
from program import attempt, table
from sequences import HBA, only_sequence, random_dna, reverse_complement, write_fasta

DNA, PROTEIN = random_dna(1, 300), only_sequence(HBA)
PRIMER = DNA[40:50] + "R" + DNA[51:65]


def in_program(command, query, targets, options, folder):
    files = (
        write_fasta(folder / "q.fa", {"query_1": query}),
        write_fasta(folder / "t.fa", {f"target_{at + 1}": one for at, one in enumerate(targets)}),
    )
    words = [
        OPTIONS[key].name + f"={value}" * (value is not True) for key, value in options.items()
    ]
    done = attempt(command, "-f", "tsv", *words, *files)
    said = re.sub(r"(?m)^antidiag: (warning: )?", "", done.stderr.decode())
    said = re.sub(r"(query|target)_(\d)", r"\1 \2", said)
    said = re.sub(r"--(top|strand|wildcards) (all|both|query)", r'\1="\2"', said)
    said = re.sub(r"--([a-z-]+)", lambda option: option[1].replace("-", "_"), said)
    if done.returncode:
        return None, said.splitlines()
    rows = table(done.stdout.decode())
    return [(float(row["score"]), row["strand"], row["cigar"]) for row in rows], said.splitlines()


def in_python(command, query, targets, options):
    aligner = antidiag.Aligner()
    call = aligner.search if command == "search" else aligner.align_pairs
    with warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        try:
            rows = [(row.score, row.strand, row.cigar) for row in call(query, targets, **options)]
        except ValueError as mistake:
            return None, [str(mistake)]
    return rows, [str(warning.message) for warning in said]


@pytest.mark.parametrize(
    ("command", "query", "options", "cause"),
    [
        ("search", reverse_complement(DNA), {}, None),
        ("search", DNA, {"min_score": 50, "top": 10}, None),
        ("search", DNA, {"max_evalue": float("inf"), "top": "all"}, None),
        ("align", PRIMER, {"max_differences": 2, "wildcards": "both"}, None),
        ("align", PRIMER, {"max_mismatches": 2, "pam": "N" + DNA[66:68]}, None),
        ("align", "NNNNRYKMSWBDHV", {"max_mismatches": 3}, None),
        ("align", PRIMER, {"max_mismatches": 1, "max_differences": 1}, "cannot go with"),
        ("align", PRIMER, {"max_mismatches": 1, "pam": "NG?"}, "letter 3 is not"),
        ("align", PRIMER, {"max_mismatches": 1, "pam": "N" * 20}, "1 to 19 letters"),
        ("search", PROTEIN, {"genetic_code": 7}, "one of NCBI's numbers"),
        ("search", DNA, {"genetic_code": 11}, "both are read as DNA"),
        ("align", PRIMER, {"pam": "NGG"}, "pam needs max_differences"),
        ("search", DNA, {"min_score": 50}, None),
        ("search", DNA, {"all_hits": True}, None),
        ("search", DNA[:30], {"max_differences": 1}, None),
        ("align", reverse_complement(DNA), {}, None),
        ("align", DNA * 2, {"min_coverage": 90}, "use min_target_coverage"),
        ("align", DNA, {"linear": True, "circular": True}, "cannot go with"),
        ("align", PRIMER, {}, None),
        ("search", PRIMER, {}, None),
        ("search", PRIMER, {"wildcards": "none"}, None),
        ("align", DNA, {"min_identity": 0.9}, "did you mean 90"),
        ("align", DNA, {"all_hits": True, "mode": "glocal", "max_drop": 9}, "for the local mode"),
        ("align", DNA, {"max_drop": 9}, "needs all_hits or split"),
        ("align", DNA, {"all_hits": True, "split": True}, "cannot go with"),
        ("search", DNA, {"split": True, "top": 2}, "cannot go with top"),
        ("search", DNA, {"split": True, "mapping_quality": True}, "cannot go with split"),
        ("search", DNA, {"top": 0}, "from 1 to"),
        ("align", DNA, {"max_differences": 1, "match": 2}, "counts edits"),
        ("align", DNA, {"max_differences": 1, "min_score": 2}, "cannot go with min_score"),
        ("align", DNA, {"score_only": True, "min_coverage": 50}, "cannot go with min_coverage"),
        ("align", DNA, {"min_coverage": 101}, "from 0 to 100"),
        ("align", DNA, {"max_evalue": -1}, "negative"),
        ("align", DNA, {"mode": "global", "max_evalue": 1}, "needs E-values"),
        ("align", DNA, {"mode": "global", "circular": True}, "local and glocal"),
        ("align", DNA, {"mode": "glocl"}, "did you mean glocal"),
        ("align", DNA, {"all_hits": True, "preset": "water"}, None),
        ("align", PROTEIN, {"all_hits": True, "mode": "glocal"}, "needs min_score"),
        ("align", PROTEIN, {"strand": "both"}, "is for DNA"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_job(command, query, options, cause, tmp_path):
    targets = [PROTEIN if query == PROTEIN else DNA] * (11 if command == "search" else 1)
    rows, said = in_python(command, query, targets, options)
    assert (rows, said) == in_program(command, query, targets, options, tmp_path)
    assert [cause in line for line in said] == [True] if cause else rows and not said


@pytest.mark.parametrize("call", ["align", "score"])
def test_one_pair_is_checked_as_a_list_is(call):
    with pytest.raises(ValueError, match="both are read as DNA"):
        getattr(antidiag.Aligner(), call)(DNA, DNA, genetic_code=11)


@pytest.mark.filterwarnings("ignore:the letters could be")
@pytest.mark.parametrize(
    ("query", "target"),
    [(DNA + "AGACATGCCT", "RRRCWWGYYY"), (PROTEIN + "GATTACA", "GATTACA"), (PROTEIN, DNA)],
    ids=["motif", "peptide", "translated"],
)
def test_a_database_has_the_alphabet_that_its_list_has(query, target):
    aligner = antidiag.Aligner(min_score=5)
    expected = aligner.search(query, [target])
    assert expected and aligner.search(query, aligner.database([target])) == expected


def test_type_checkers_know_every_option():
    assert Options.__annotations__.keys() == OPTIONS.keys()
