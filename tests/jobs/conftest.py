import pytest
from program import attempt, tool


@pytest.fixture
def consensus(tmp_path):
    """Applies VCF text to a FASTA file of one record with bcftools, and gives the letters."""

    def apply(variants, reference):
        packed = tmp_path / "variants.vcf.gz"
        tool("bcftools", "view", "-Oz", "-o", packed, input=variants.encode())
        tool("bcftools", "index", "-f", packed)
        done = attempt("consensus", "-f", reference, packed, program="bcftools")
        assert done.returncode == 0 and b"overlaps" not in done.stderr, done.stderr
        return "".join(done.stdout.decode().splitlines()[1:])

    return apply
