"""`Aligner.variants` gives the program's records."""

import re

import antidiag
import pytest
from Bio import SeqIO
from program import ROOT, run
from sequences import EXAMPLES, random_dna

FAULTS = ROOT / "tests/cli/faults"
FORMATS = {".fa": "fasta", ".embl": "embl", ".ab1": "abi"}


@pytest.mark.parametrize(
    "files",
    [
        (EXAMPLES / "clone.fa", EXAMPLES / "plasmid.embl"),
        (EXAMPLES / "edited.fa", EXAMPLES / "amplicon.fa"),
        (EXAMPLES / "viruses.fa", EXAMPLES / "virus-reference.fa"),
        (FAULTS / "poor-ends.ab1", FAULTS / "sanger-ref.fa"),
        (FAULTS / "mixed-base.ab1", FAULTS / "sanger-ref.fa"),
    ],
)
def test_the_records_are_the_programs(files):
    found = antidiag.Aligner().variants(*(SeqIO.parse(f, FORMATS[f.suffix]) for f in files))
    lines = [
        f"{v.target_name}\t{v.pos}\t.\t{v.ref}\t{v.alt}\t{v.qual or '.'}\t{v.filter}\t"
        f"QSTART={v.query_pos};QSTRAND={v.strand}"
        + f";SVTYPE={v.svtype};END={v.end}"
        * bool(v.svtype)
        for v in found
    ]
    text = re.sub("(?m)^#.*\n|QNAME=[^;]*;", "", run("align", "-f", "vcf", *files))
    assert lines == text.splitlines() and lines
    assert list(found.to_pandas()["pos"]) == [record.pos for record in found]


def test_advice_and_queries_that_go_by_only_once():
    class Progress:
        def __init__(self, items):
            self.items = iter(items)

        def __iter__(self):
            yield from self.items

    reference = random_dna(1, 500)
    queries = Progress([reference[:200] + reference[300:]])
    with pytest.warns(UserWarning, match="did you mean 50"):
        (found,) = antidiag.Aligner().variants(queries, reference, min_identity=0.5)
    assert found.svtype == "DEL"


def test_pairs_warnings_and_errors():
    aligner, first, second = antidiag.Aligner(), random_dna(1, 500), random_dna(2, 500)
    (found,) = aligner.variants([first, second[:200] + second[300:]], [first, second], paired=True)
    assert (found.query, found.target, found.svtype, found.query_name) == (1, 1, "DEL", None)
    with pytest.warns(UserWarning, match="2 of 2 queries: in query 1, 500 of its 500 letters"):
        assert aligner.variants([second, first], [first, second], paired=True).to_pandas().empty
    with pytest.raises(ValueError, match="for DNA"):
        aligner.variants("HEAGAWGHEE", "PAWHEAE")
    with pytest.raises(ValueError, match="query 2 has a letter"):
        aligner.variants([first, "AC-T"], first, alphabet="dna")
