import pytest
from program import rebuilt_by_bcftools, tool


@pytest.fixture
def consensus(tmp_path):
    """Applies VCF text to a FASTA file of one record with bcftools, and gives the letters."""

    def apply(variants, reference):
        packed = tmp_path / "variants.vcf.gz"
        tool("bcftools", "view", "-Oz", "-o", packed, input=variants.encode())
        (letters,) = rebuilt_by_bcftools(packed, reference).values()
        return letters

    return apply
