"""Finding every copy of a domain in a protein."""

from program import run, table
from sequences import GLOBINS, HBA, read_fasta, write_fasta


def test_each_copy_of_a_domain_is_a_row(tmp_path):
    domains = [letters for name, letters in read_fasta(GLOBINS).items() if name.startswith("HB")]
    protein = write_fasta(tmp_path / "t.fa", {"fusion": "GSPSGSPSGS".join(domains)})
    rows = table(run("align", "--all-hits", "-f", "tsv", HBA, protein))
    alone = table(run("align", "-f", "tsv", HBA, GLOBINS))
    assert len(rows) == 5
    assert [row["score"] for row in rows] == [
        row["score"] for row in alone if row["target"].startswith("HB")
    ]
