"""A user's script of release 1.1. It uses every name and keyword of that release's manual."""

import pickle

import antidiag
from Bio import SeqIO

ATTRIBUTES = """score strand reverse query_start query_end target_start target_end cigar runs
    aligned query_aligned target_aligned match_line identity similarity query_coverage
    target_coverage matches mismatches gap_opens gap_letters query_length target_length query
    target query_name target_name role evalue bit_score"""


def read(name):
    return list(SeqIO.parse(f"{name}.fa", "fasta"))


def show(title, rows):
    print(title)
    for row in rows:
        spans = row.query_start, row.query_end, row.target_start, row.target_end
        print(" ", row.query, row.target, row.score, row.strand, *spans, row.cigar)


def refusal(call, *sequences, **options):
    try:
        call(*sequences, **options)
    except (TypeError, ValueError, antidiag.DeviceError) as error:
        return type(error).__name__


globins, pairs, targets, primers = map(read, ["globins", "pairs", "targets", "primers"])
hba, gene, genome, inverted, clone, ring = (
    read(name)[0] for name in ["hba", "gene", "genome", "inverted", "clone", "ring"]
)
aligner = antidiag.Aligner(
    device="cpu", threads=1, max_memory="64M", simd="scalar", no_pruning=True
)

found = aligner.align(pairs[0], targets[0])
print(found)
for name in ATTRIBUTES.split():
    value = getattr(found, name)
    print(name, f"{value:.4g}" if isinstance(value, float) else value)
print(*map(tuple, found.differences()), found.to_biopython().coordinates.tolist())
print(isinstance(found, antidiag.Alignment), pickle.loads(pickle.dumps(found)) == found)

for options in [
    {"preset": "needle", "identity_of": "whole"},
    {"mode": "glocal", "match": 1, "mismatch": 2, "gap_open": 3, "gap_extend": 0.5},
    {"free_ends": "target-end", "matrix": "EDNAFULL", "wildcards": "query"},
    {"alphabet": "protein", "composition": "off"},
    {"strand": "reverse"},
]:
    show(options, [antidiag.align(pairs[0].seq, bytes(targets[0].seq), **options)])
print(aligner.score("HEAGAWGHEE", "PAWHEAE", mode="global", progress=lambda share: None))
show("circular", [aligner.align(clone, ring, circular=True, strand="both")])

rows = aligner.align_pairs(pairs, targets)
print(isinstance(rows, antidiag.Alignments), *rows.to_numpy().dtype.names)
print(*rows.to_pandas(), rows.to_pandas(["query_name", "matches"]).values.tolist())
print([row.score for row in aligner.align_pairs(hba, globins, score_only=True)])
print(aligner.score_matrix(globins[:2], globins).tolist())
show("all_vs_all", aligner.all_vs_all(globins, min_identity=60, min_coverage=90))
show("all_hits", aligner.all_hits(gene, genome, min_score=100))
show("sites", aligner.all_hits(primers, genome, max_differences=2))
pieces = aligner.split(inverted, genome, max_drop=50)
show("split", pieces)
print([(round(pair.query_coverage), round(pair.identity, 2)) for pair in pieces.summary()])
show("search", aligner.search(hba, aligner.database(globins), top=2))
show("all that pass", aligner.search([hba], globins, top="all", max_evalue=1e-50))
show("search, all hits", aligner.search(gene, [genome], all_hits=True))
show("search, split", aligner.search(inverted, [genome], split=True, max_drop=50))
print(aligner.dump("ACA", "AGCA", show="h", rows=range(1, 4), columns=range(0, 5, 2)).tolist())
print(aligner.usage.engine[:3], aligner.usage.cells > 0, aligner.usage.seconds > 0)
print(refusal(aligner.align, 1, "ACGT"), refusal(aligner.align, "AC", "GT", mode="sideways"))
print(refusal(antidiag.gpus) in (None, "DeviceError"))
