"""Biopython, numpy, pandas and tqdm work with the module, and it needs none of them."""

import io
import pickle
import random
import tracemalloc

import antidiag
import pytest
from interpreter import run_python
from program import ROOT
from sequences import GLOBINS, HBA, mutated, random_dna, read_fasta, reverse_complement

# The name of each score, and its name before Biopython 1.86.
END_DELETION = "end_deletion_score", "query_end_gap_score"
END_INSERTION = "end_insertion_score", "target_end_gap_score"
FREE_ENDS = {
    "global": [],
    "glocal": [END_DELETION],
    "semi-global": [END_DELETION, END_INSERTION],
    "local": [],
}


def seeded_pairs(protein):
    chance = random.Random(7)
    for _ in range(60):
        letters = "ARNDCQEGHILKMFPSTWYV" if protein else "ACGT"
        target = "".join(chance.choices(letters, k=chance.randint(1, 90)))
        query = mutated(chance, target[chance.randrange(len(target)) :])
        yield (query if protein else query.replace("N", "A")) or "A", target


@pytest.mark.parametrize("protein", [False, True])
@pytest.mark.parametrize("mode", FREE_ENDS)
def test_scores_are_biopython_s_and_alignments_convert(mode, protein):
    align = pytest.importorskip("Bio.Align")
    theirs = align.PairwiseAligner(open_gap_score=-6.5, extend_gap_score=-1.5)
    theirs.mode = "local" if mode == "local" else "global"
    for name, earlier in FREE_ENDS[mode]:
        setattr(theirs, name if hasattr(align.PairwiseAligner, name) else earlier, 0)
    if protein:
        theirs.substitution_matrix = align.substitution_matrices.load("BLOSUM62")
        scores = {"matrix": theirs.substitution_matrix}
    else:
        theirs.match_score, theirs.mismatch_score = 2, -3
        scores = {"match": 2, "mismatch": 3, "alphabet": "dna"}
    ours = antidiag.Aligner(mode=mode, gap_open=5, gap_extend=1.5, **scores)
    for query, target in seeded_pairs(protein):
        found = ours.align(query, target)
        assert found.score == theirs.score(target, query)
        converted = found.to_biopython()
        assert converted.score == found.score
        assert not found.cigar or (converted[1], converted[0]) == found.aligned


def test_a_reversed_record_across_the_origin_converts():
    seq, records = pytest.importorskip("Bio.Seq"), pytest.importorskip("Bio.SeqRecord")
    circle = random_dna(3, 200)
    read = reverse_complement(circle[150:170] + circle[173:] + circle[:40])
    found = antidiag.align(
        records.SeqRecord(seq.Seq(read), "read"),
        seq.MutableSeq(circle),
        circular=True,
        strand="both",
    )
    assert (found.strand, found.target_start, found.target_end) == ("-", 150, 240)
    assert (found.query_name, found.target_name) == ("read", None)
    converted = found.to_biopython()
    assert (converted[1], converted[0]) == found.aligned and converted.query.id == "read"


@pytest.mark.parametrize("as_record", [False, True])
def test_converted_hits_share_their_target(as_record):
    seq, records = pytest.importorskip("Bio.Seq"), pytest.importorskip("Bio.SeqRecord")
    primer = random_dna(1, 24)
    genome = (random_dna(2, 10_000) + primer) * 50
    target = records.SeqRecord(seq.Seq(genome), "genome") if as_record else genome
    hits = antidiag.Aligner().all_hits(primer, target, max_differences=0)
    hits[0].to_biopython()  # for its imports
    tracemalloc.start()
    converted = [hit.to_biopython() for hit in hits]
    assert [one[0] for one in converted] == [primer] * 50
    assert tracemalloc.get_traced_memory()[0] < 2 * len(genome)
    del converted
    assert tracemalloc.get_traced_memory()[0] < len(genome) / 2
    tracemalloc.stop()


def test_a_matrix_may_be_a_file_that_a_pickle_does_not_need(tmp_path):
    copy = tmp_path / "mine.txt"
    copy.write_text((ROOT / "data/matrices/PAM30").read_text())
    aligner = antidiag.Aligner(matrix=copy, gap_open=9, gap_extend=1)
    copy.unlink()
    aligner = pickle.loads(pickle.dumps(aligner))
    pair = "HEAGAWGHEE", "PAWHEAE"
    assert aligner.score(*pair) == antidiag.align(*pair, matrix="pam30").score
    assert aligner.score(*pair, matrix="BLOSUM62") != aligner.score(*pair)


def test_tables_hold_the_attributes():
    pytest.importorskip("pandas")
    files = pytest.importorskip("Bio.SeqIO")
    found = antidiag.Aligner().search(files.read(HBA, "fasta"), files.parse(GLOBINS, "fasta"))
    array, frame = found.to_numpy(), found.to_pandas()
    assert list(frame) == ["query_name", "target_name", *array.dtype.names[:15], "cigar"] + [
        "evalue",
        "bit_score",
    ]
    assert frame.target_name[0] == "HBA_HORSE" and array["target_start"].dtype == "int64"
    for name in frame:
        assert list(frame[name]) == [getattr(hit, name) for hit in found]
    for name in array.dtype.names:
        assert list(array[name]) == list(frame[name])
    assert found[2:].to_pandas().equals(frame[2:].reset_index(drop=True))
    assert found[:0].to_pandas().shape == (0, 18)
    assert found.to_numpy(["similarity"]).tolist() == [(hit.similarity,) for hit in found]
    with pytest.raises(ValueError, match="no column named 'scor'"):
        found.to_pandas(["scor"])
    with pytest.raises(TypeError, match="sequences in the DataFrame"):
        antidiag.Aligner().all_vs_all(frame)


def test_a_table_of_scores_alone_has_no_spans():
    pytest.importorskip("numpy")
    found = antidiag.Aligner().align_pairs(["GATTACA", "ACA"], "GATTACA", score_only=True)
    assert found.to_numpy().tolist() == [(0, 7, "+", 0, 7, 14), (1, 3, "+", 0, 7, 6)]
    with pytest.raises(AttributeError, match="score_only"):
        found.to_numpy(["matches"])


def test_a_score_matrix_has_a_row_for_each_query():
    numpy = pytest.importorskip("numpy")
    globins = numpy.array(list(read_fasta(GLOBINS).values()))
    aligner = antidiag.Aligner(preset="water")
    expected = [[aligner.score(query, target) for target in globins] for query in globins[:3]]
    assert aligner.score_matrix(globins[:3], globins).tolist() == expected


@pytest.mark.parametrize(
    "options", [{}, {"mode": "semi-global"}, {"strand": "both"}, {"preset": "edit"}]
)
def test_a_matrix_of_short_sequences_has_the_scores_of_its_pairs(options):
    pytest.importorskip("numpy")
    targets = [random_dna(seed, 1 + (seed - 1) % 50) for seed in range(300)]
    queries = [targets[40], reverse_complement(targets[45]), targets[9]]
    aligner = antidiag.Aligner(alphabet="dna", device="cpu", **options)
    expected = [[aligner.score(query, target) for target in targets] for query in queries]
    assert aligner.score_matrix(queries, targets).tolist() == expected
    assert (expected[1][45] == 90) == ("preset" not in options)


def test_a_large_score_matrix_tells_its_progress():
    numpy = pytest.importorskip("numpy")
    words = [random_dna(seed, 3) for seed in range(70)]
    aligner, shares = antidiag.Aligner(device="cpu"), []
    scores = aligner.score_matrix(words * 30, words * 30, progress=shares.append)
    assert (scores == numpy.tile(aligner.score_matrix(words, words), (30, 30))).all()
    assert shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize(("total", "end"), [(None, 100), (7, 7)])
def test_a_tqdm_bar_fills(total, end):
    with pytest.importorskip("tqdm").tqdm(total=total, file=io.StringIO()) as bar:
        antidiag.Aligner().all_vs_all(read_fasta(GLOBINS).values(), progress=bar)
    assert bar.n == bar.total == end


def test_none_of_them_is_needed(tmp_path):
    script = """
        found = antidiag.Aligner().search("GATTACA", ["GATTACA", "TTAC"])
        assert str(found[0]) and repr(found) and found.summary()
        print({"numpy", "pandas", "Bio", "tqdm", "typing_extensions"} & sys.modules.keys())
    """
    assert run_python(script, tmp_path) == "set()"
