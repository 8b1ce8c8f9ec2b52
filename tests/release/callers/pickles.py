"""Prints what inputs/objects.pickle holds, which release 1.1 wrote with the argument `save`."""

import pickle
import sys
from pathlib import Path

import antidiag

FILE = Path("objects.pickle")
GENE = "GATTACAGGCTTACGATCGTTGCAAGCTCCGATTAGC"

if sys.argv[1:] == ["save"]:
    aligner = antidiag.Aligner(free_ends="target-start,target-end", gap_open=4, threads=1)
    rows = [
        antidiag.align("HEAGAWGHEE", "PAWHEAE", matrix="BLOSUM50"),
        antidiag.align("ACGATCGTAAGCTGTAATC", GENE, strand="both"),
        antidiag.align("GGCTYACGNTCG", GENE, wildcards="query"),
        *antidiag.Aligner().all_hits("GGCTYACGATCG", GENE * 2, max_differences=1),
    ]
    hits = antidiag.Aligner().search(GENE[:30], [GENE[5:], GENE], top=2)
    FILE.write_bytes(pickle.dumps((aligner, aligner.database([GENE]), rows, hits), protocol=0))

aligner, database, rows, hits = pickle.loads(FILE.read_bytes())
for row in [*rows, *hits, aligner.search(GENE[3:30], database)[0]]:
    print(row.score, row.strand, row.target, row.target_start, row.cigar, row.match_line)
print([f"{hit.evalue:.2e}" for hit in hits], hits.summary()[0].target)
