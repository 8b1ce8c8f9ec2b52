"""Each kind of bad input raises its own exception, and leaves the aligner usable."""

from pathlib import Path

import antidiag
import pytest
from interpreter import run_python
from sequences import HBA, only_sequence, random_dna

DNA, PROTEIN = random_dna(1, 120), only_sequence(HBA)


def half_way():
    yield DNA
    raise KeyError("the generator's own")


@pytest.mark.parametrize(
    ("call", "kind", "message"),
    [
        (lambda a: a.align(None, DNA), TypeError, "not NoneType"),
        (lambda a: a.align(DNA, 7), TypeError, "not int"),
        (lambda a: a.score([DNA], DNA), TypeError, "not list"),
        (lambda a: a.align_pairs([DNA, 1.5], [DNA, DNA]), TypeError, "not float"),
        (lambda a: a.align_pairs(7, [DNA]), TypeError, "not iterable"),
        (lambda a: a.search(PROTEIN, {"MYG": PROTEIN}), TypeError, "sequences in the dict"),
        (lambda a: a.align(PROTEIN, __file__), ValueError, "a file's name"),
        (lambda a: a.score(__file__, PROTEIN), ValueError, "a file's name"),
        (lambda a: a.search(PROTEIN, __file__), ValueError, "a file's name"),
        (lambda a: a.all_vs_all([__file__, __file__]), ValueError, "a file's name"),
        (lambda a: a.search(PROTEIN, Path("swissprot")), TypeError, "not PosixPath"),
        (lambda a: a.align_pairs([Path("hba")], [PROTEIN]), TypeError, "not PosixPath"),
        (lambda a: a.align(DNA, DNA, gapopen=1), TypeError, "gapopen"),
        (lambda a: a.align(DNA, DNA, progress=3), TypeError, "progress"),
        (lambda a: a.align(DNA + "!", DNA), ValueError, "query.*121"),
        (lambda a: a.align(DNA, DNA + "é"), ValueError, "target.*121"),
        (lambda a: a.align(DNA, DNA.encode() + b"\xff"), ValueError, "target.*121"),
        (lambda a: a.align(DNA + "\0A", DNA), ValueError, "query.*121"),
        (lambda a: a.align(DNA + "\ud800", DNA), ValueError, "surrogate"),
        (lambda a: a.align_pairs([DNA, "AC-GT"], DNA), ValueError, "query 2"),
        (lambda a: a.database([DNA, "AC GT"]), ValueError, "target 2"),
        (lambda a: a.dump(DNA, PROTEIN), ValueError, "six scoring matrices"),
        (lambda a: a.align(DNA, PROTEIN).to_biopython(), ValueError, "cannot hold"),
        (lambda a: a.align("", DNA), ValueError, "query is empty"),
        (lambda a: a.score(DNA, b""), ValueError, "target is empty"),
        (lambda a: a.all_hits("", DNA), ValueError, "empty"),
        (lambda a: a.align_pairs([], []), ValueError, "empty"),
        (lambda a: a.database(iter(())), ValueError, "empty"),
        (lambda a: a.align_pairs([DNA], [DNA, DNA]), ValueError, "1 queries with 2 targets"),
        (lambda a: a.align_pairs(half_way(), [DNA, DNA]), KeyError, "generator's own"),
        (lambda a: a.database(half_way()), KeyError, "generator's own"),
        (lambda a: a.score(bytes(2_000_000_001), DNA, alphabet="dna"), ValueError, "the limit"),
        (lambda a: a.score(DNA * 9999, DNA * 9999, match=9999), ValueError, "32 bits"),
        (lambda a: a.align(PROTEIN, PROTEIN, strand="both"), ValueError, "strand is for DNA"),
        (lambda a: a.align(PROTEIN, PROTEIN).differences(), ValueError, "only for DNA"),
        (lambda a: a.align(DNA, DNA, min_score=500), ValueError, "takes no min_score"),
        (lambda a: a.align(DNA, DNA, max_differences=1), ValueError, "takes no max_differences"),
        (lambda a: a.align(DNA, DNA, score_only=True).cigar, AttributeError, "score_only"),
        (lambda a: a.align(DNA, DNA, top=3), ValueError, "only to a search"),
        (lambda a: a.all_hits(DNA, DNA, top=1), ValueError, "only to a search"),
        (lambda a: a.search(DNA, [DNA], max_drop=9), ValueError, "needs all_hits or split"),
        (lambda a: a.align_pairs(DNA, DNA, max_drop=9), ValueError, "needs all_hits or split"),
        (lambda a: a.all_hits(PROTEIN, PROTEIN, mode="glocal"), ValueError, "needs min_score"),
        (lambda a: a.split(DNA, DNA, all_hits=True), ValueError, "cannot go with"),
        (lambda a: a.search(DNA, [DNA], split=True, top=1), ValueError, "cannot go with"),
        (lambda a: a.search(DNA, [DNA], top=0), ValueError, "from 1 to"),
        (lambda a: a.search(DNA, a.database([DNA]), match=1), ValueError, "another scoring"),
        (lambda a: antidiag.Alignments([DNA]), TypeError, "only alignments"),
        (lambda a: a.search(DNA, [DNA])[1], IndexError, "out of range"),
        (lambda a: a.search(DNA, [DNA])[-2], IndexError, "out of range"),
    ],
)
def test_a_bad_call(call, kind, message):
    aligner = antidiag.Aligner()
    with pytest.raises(kind, match=message):
        call(aligner)
    assert aligner.align(DNA, DNA).cigar == "120="


@pytest.mark.parametrize(
    ("options", "kind", "message"),
    [
        ({"preset": "wter"}, ValueError, "did you mean water"),
        ({"mode": "semi"}, ValueError, "choose from local, global, glocal, semi-global"),
        ({"mode": 1}, ValueError, "unknown mode '1'"),
        ({"free_ends": ["query-start", "end"]}, ValueError, "unknown end 'end'"),
        ({"matrix": "BLOSUM63"}, ValueError, "did you mean BLOSUM62"),
        ({"matrix": "missing.txt"}, FileNotFoundError, "missing.txt"),
        ({"matrix": __file__}, ValueError, "line"),
        ({"matrix": [[1]]}, TypeError, "matrix must be"),
        ({"match": "two"}, ValueError, "match needs a number"),
        ({"gap_open": float("nan")}, ValueError, "needs a number"),
        ({"gap_open": 0.001}, ValueError, "two decimals"),
        ({"top": -1}, ValueError, "from 1 to"),
        ({"top": 1.5}, ValueError, "whole number"),
        ({"max_differences": 1, "preset": "blast"}, ValueError, "cannot go with"),
        ({"device": "cloud"}, ValueError, "choose from auto, cpu, gpu"),
        ({"device": "gpu:0,x"}, ValueError, "device needs up to 64 GPU numbers"),
        ({"threads": 0}, ValueError, "threads needs a whole number from 1"),
        ({"max_memory": "lots"}, ValueError, "max_memory needs a size such as 512M"),
        ({"simd": "mmx"}, ValueError, "no CPU path"),
        ({"gapopen": 1}, TypeError, "gapopen"),
    ],
)
def test_a_bad_option(options, kind, message):
    with pytest.raises(kind, match=message):
        antidiag.Aligner(**options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"show": "gaps"}, "choose from h, e, f"),
        ({"rows": range(122)}, "window|row"),
        ({"rows": range(0)}, "upwards"),
        ({"strand": "reverse"}, "forward strand"),
    ],
)
def test_a_bad_dump(options, message):
    pytest.importorskip("numpy")
    with pytest.raises(ValueError, match=message):
        antidiag.Aligner().dump(DNA, DNA, **options)


def test_a_budget_that_is_too_small():
    with pytest.raises(MemoryError, match="budget|memory"):
        antidiag.Aligner(device="cpu", max_memory="1K").align(DNA * 30, random_dna(2, 3000))


def test_a_card_that_is_not_there_fails_the_first_call(tmp_path):
    script = """
        aligner = pickle.loads(pickle.dumps(antidiag.Aligner(device="gpu:63")))
        try:
            aligner.align("ACGT", "ACGT")
        except antidiag.DeviceError as trouble:
            print(trouble)
    """
    assert "GPU" in run_python(script, tmp_path)


def test_an_empty_record_in_a_list_has_a_row_as_in_the_program():
    found = antidiag.Aligner(mode="global").align_pairs(["", "ACGT"], ["ACGT", "ACGT"])
    assert [(row.score, row.cigar) for row in found] == [(-13, "4D"), (8, "4=")]


def test_a_list_that_shrinks_while_it_is_read():
    class Shrinking:
        def __bytes__(self):
            listed.clear()
            return b"ACGT"

    listed = [Shrinking(), *(DNA[at:] for at in range(50))]
    with pytest.raises(IndexError):
        antidiag.Aligner().align_pairs(listed, DNA)


def test_a_list_may_mix_the_kinds_of_sequence():
    mixed = [DNA[:20], DNA[:21].encode()] * 30 + [bytearray(DNA[:22].encode()), DNA[:23]] * 30
    found = antidiag.Aligner().align_pairs(mixed, DNA)
    assert [row.matches for row in found] == list(map(len, mixed))


@pytest.mark.parametrize("preset", ["blast", "needle"])
def test_an_empty_list_of_free_ends_is_the_global_mode(preset):
    found = antidiag.align(DNA[40:80], DNA, preset=preset, free_ends=[])
    assert found == antidiag.align(DNA[40:80], DNA, preset=preset, mode="global")
    assert (found.target_start, found.target_end) == (0, 120)


@pytest.mark.parametrize(
    "call", [antidiag.align, antidiag.Aligner().align, antidiag.Aligner().align_pairs]
)
def test_a_doubtful_alphabet_warns_at_the_caller_s_line(call):
    with pytest.warns(UserWarning, match="alphabet=") as warned:
        call("MKV", DNA)
    assert warned[0].filename == __file__


def test_a_filter_lists_every_target_that_passes(recwarn):
    aligner = antidiag.Aligner()
    assert len(aligner.search(DNA, [DNA] * 11)) == 10
    assert len(aligner.search(DNA, [DNA] * 11, min_score=9, top=10)) == 10
    assert len(aligner.search(DNA, [DNA] * 11, min_score=100)) == 11
    assert not recwarn
