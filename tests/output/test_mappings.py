"""SAM, BAM, PAF and blast6, where a query has several records or brings its own tags."""

import re

import pytest
from planted import GENOME, checked_sam, pair, reads_of, substituted
from program import fields, refusal, run, run_within, table, tags, talkative, unsanitized
from sequences import random_dna, reverse_complement, write_fasta

# Three parts, of which the middle is inverted and the longest. The Ns keep them from growing.
INVERTED = "NN".join([GENOME[:800], reverse_complement(GENOME[802:2000]), GENOME[2002:]])
SPLIT = "align", "--split", "--min-score", "100", "--max-drop", "50"


def test_a_split_query(tmp_path):
    files = pair(tmp_path, INVERTED, GENOME)
    records = checked_sam(*SPLIT, *files)
    assert [(r[1], r[3], r[5]) for r in records] == [
        ("2048", "1", "800=2200H"),
        ("16", "803", "1000S1198=802S"),
        ("2048", "2003", "2002H998="),
    ]
    first, best = "t,1,+,800M2200S,255,0;", "t,803,-,1000S1198M802S,255,0;"
    last = "t,2003,+,2002S998M,255,0;"
    assert [tags(r)["SA"] for r in records] == [best + last, first + last, best + first]
    assert reads_of(*SPLIT, *files) == {"q": INVERTED}
    assert [r[-1] for r in fields(run(*SPLIT, "-f", "paf", *files))] == ["tp:A:P"] * 3


def test_a_query_split_over_targets_and_an_origin(tmp_path):
    other = random_dna(8, 1000)
    query = GENOME[2700:] + GENOME[:100] + "NN" + other[100:900]
    words = "search", *SPLIT[1:], "--circular", *pair(tmp_path, query, {"a": GENOME, "b": other})
    records = checked_sam(*words)
    assert [r[1:4] for r in records] == [
        ["2048", "a", "2701"],
        ["2048", "a", "1"],
        ["0", "b", "101"],
    ]
    places = [re.findall(r"(\w+,\d+),[+-]", tags(r)["SA"]) for r in records]
    assert places == [["b,101", "a,1"], ["b,101", "a,2701"], ["a,2701", "a,1"]]
    assert reads_of(*words) == {"q": query}


def test_the_parts_of_each_query_list_only_each_other(tmp_path):
    """Enough parts for several pages, so that each thread meets a query in its middle."""
    queries = {"a": GENOME[:60], "b": GENOME[:50], "c": GENOME[10:50]}
    files = pair(tmp_path, queries, {f"t{i}": GENOME[:60] for i in range(300)})
    records = fields(run("align", "--split", "--min-score", "60", "-t", "3", "-f", "sam", *files))
    assert len(records) == 900
    for name, letters in queries.items():
        own = [record for record in records if record[0] == name]
        entries = [f"{r[2]},{r[3]},+,{len(letters)}M,255,0;" for r in own]
        for i, record in enumerate(own):
            assert tags(record)["SA"] == "".join(entries[:i] + entries[i + 1 :])


@unsanitized
def test_memory_does_not_grow_with_the_lists_of_parts(tmp_path):
    """The records together take twice the limit."""
    files = pair(tmp_path, GENOME[:60], {f"t{i}": GENOME[:60] for i in range(1900)})
    words = "align", "--split", "--min-score", "60", "--device", "cpu", "-t", "1", "-f", "sam"
    assert len(run_within(32 << 20, *words, *files)) > 64 << 20


def test_further_hits_are_secondary(tmp_path):
    site = random_dna(9, 60)
    target = GENOME[:500] + substituted(site, 30) + GENOME[500:900] + reverse_complement(site)
    words = "align", "--all-hits", "--min-score", "80", *pair(tmp_path, site, target)
    records = checked_sam(*words)
    assert [(r[1], r[3], "SA" in tags(r)) for r in records] == [
        ("256", "501", False),
        ("16", "961", False),
    ]
    assert [r[-1] for r in fields(run(*words, "-f", "paf"))] == ["tp:A:S", "tp:A:P"]
    assert reads_of(*words) == {"q": site}


@pytest.mark.parametrize("name", ["align", "search"])
def test_paf_marks_the_best_target(tmp_path, name):
    files = pair(tmp_path, GENOME[:100], {"worse": substituted(GENOME, 50), "best": GENOME})
    marks = {r[5]: r[-1] for r in fields(run(name, "-f", "paf", *files))}
    assert marks == {"worse": "tp:A:S", "best": "tp:A:P"}


@pytest.mark.parametrize("reverse", [False, True])
def test_an_alignment_across_the_origin_is_two_records(tmp_path, reverse):
    query = GENOME[2650:] + substituted(GENOME[:450], 200)
    query = reverse_complement(query) if reverse else query
    words = "align", "--circular", "--strand", "both", *pair(tmp_path, query, GENOME)
    assert [(int(r[1]) - 16 * reverse, r[3], r[5], tags(r)["AS"]) for r in checked_sam(*words)] == [
        (2048, "2651", "350=450H", "700"),
        (0, "1", "350S200=1X249=", "895"),
    ]
    assert reads_of(*words) == {"q": query}

    spans = [(450, 800), (0, 450)] if reverse else [(0, 350), (350, 800)]
    paf = [[int(r[i]) for i in (2, 3, 7, 8)] for r in fields(run(*words, "-f", "paf"))]
    assert paf == [[*spans[0], 2650, 3000], [*spans[1], 0, 450]]
    blast = fields(run(*words, "-f", "blast6"))
    step = -1 if reverse else 1
    assert [r[8:10][::step] for r in blast] == [["2651", "3000"], ["1", "450"]]
    assert [(int(r[6]) - 1, int(r[7])) for r in blast] == spans
    assert blast[0][10:] == blast[1][10:]


def test_wildcards_match_except_in_sam(tmp_path):
    files = pair(tmp_path, "GATTACARGCTNACG", "CCGATTACAGGCTTACGCC")
    words = "align", "--wildcards", "query", *files
    (row,), (paf,) = table(run(*words, "-f", "tsv")), fields(run(*words, "-f", "paf"))
    assert (row["cigar"], row["identity"], tags(paf, 12)["NM"]) == ("15=", "100.00", "0")
    (record,) = checked_sam(*words)
    assert (record[5], tags(record)) == ("7=1X3=1X3=", {"AS": "30", "NM": "2", "MD": "7G3T3"})


def test_sam_shows_masked_letters_as_they_were(tmp_path):
    query = GENOME[:100] + GENOME[100:105].lower() + GENOME[105:200]
    target = GENOME[:150] + substituted(GENOME[150:155], 2).lower() + GENOME[155:300]
    words = "align", "--mask", "lowercase", *pair(tmp_path, query, target)
    (record,), (row,) = checked_sam(*words), table(run(*words, "-f", "tsv"))
    assert (record[5], record[9], tags(record)["AS"]) == ("152=1X47=", GENOME[:200], row["score"])


def test_a_chosen_mapping_quality(tmp_path):
    files = pair(tmp_path, INVERTED, GENOME)
    records = checked_sam(*SPLIT, "--mapq", "60", *files)
    assert (
        {r[4] for r in records} == set(re.findall(r",(\d+),\d+;", tags(records[0])["SA"])) == {"60"}
    )
    assert {r[11] for r in fields(run(*SPLIT, "--mapq", "0", "-f", "paf", *files))} == {"0"}


def unaligned_sam(folder, *reads, header="@RG\tID:run1\tSM:s1\n"):
    lines = [
        "\t".join([name, str(flags), *"*00**00", letters, "I" * len(letters), *extra]) + "\n"
        for name, flags, letters, *extra in reads
    ]
    (folder / "reads.sam").write_text("@HD\tVN:1.6\n" + header + "".join(lines))
    return folder / "reads.sam", write_fasta(folder / "t.fa", {"t": GENOME})


def test_mates_keep_their_flags(tmp_path):
    reads = [
        ("a", 77, GENOME[:100]),
        ("a", 141, reverse_complement(GENOME[200:300])),
        ("b", 77 + 512, GENOME[500:600]),
        ("b", 141, "N" * 100),
    ]
    words = "search", "--top", "1", *unaligned_sam(tmp_path, *reads)
    assert [int(r[1]) for r in checked_sam(*words)] == [99, 147, 73 + 512, 133]
    assert reads_of(*words) == dict(
        zip(["a/1", "a/2", "b/1", "b/2"], (r[2] for r in reads), strict=True)
    )


def test_reads_keep_the_tags_that_still_hold(tmp_path):
    kept = ["RG:Z:run1", "BC:Z:ACGT", "MM:Z:C+m?,1,3;", "ML:B:C,250,12"]
    old = ["NM:i:77", "AS:i:77", "SA:Z:old,1,+,5M,0,0;"]
    reads = ("split", 4, INVERTED, *old, *kept), ("lost", 4, "N" * 50, *kept[:2], *old)
    words = *SPLIT, *unaligned_sam(tmp_path, *reads)
    first, primary, last, unmapped = checked_sam(*words)
    assert primary[1] == "16" and primary[11:15] == kept and tags(primary)["NM"] == "0"
    for clipped in first, last:
        assert list(tags(clipped)) == ["RG", "BC", "AS", "NM", "MD", "SA"]
    assert unmapped[11:] == kept[:2]
    sam = run(*words, "-f", "sam")
    assert "\n@RG\tID:run1\tSM:s1\n" in sam and "old" not in "".join(primary[11:])


def test_a_modified_base_stays_in_its_place_on_the_reverse_strand(tmp_path):
    read = reverse_complement(GENOME[1000:1100])
    files = unaligned_sam(tmp_path, ("r", 4, read, "MM:Z:C+m,2;", "ML:B:C,250"))
    sam = run("search", "-f", "sam", *files)
    pileup, _ = talkative("samtools", "mpileup", "--output-mods", "-", input=sam.encode())
    third_c = [i for i, letter in enumerate(read) if letter == "C"][2]
    assert [int(line[1]) for line in fields(pileup) if "+m250" in line[4]] == [1100 - third_c]


def test_a_read_group_without_an_id(tmp_path):
    files = unaligned_sam(tmp_path, ("r", 4, GENOME[:50]), header="@RG\tSM:s1\n")
    assert "@RG" in refusal(1, "search", "-f", "sam", *files)
