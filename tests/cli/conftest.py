from types import SimpleNamespace

import pytest
from program import run
from sequences import related_dna, write_fasta


@pytest.fixture(params=["cpu", "gpu"])
def device(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param


@pytest.fixture
def run_on_gpu(gpu_program):
    return lambda *words, cards="gpu": run(*words, "--device", cards, program=gpu_program)


@pytest.fixture(scope="session")
def dna(tmp_path_factory):
    """Forty reads and forty targets, as dictionaries and as files."""
    folder = tmp_path_factory.mktemp("dna")
    queries, targets = related_dna(1, 40, 40)
    files = write_fasta(folder / "q.fa", queries), write_fasta(folder / "t.fa", targets)
    return SimpleNamespace(queries=queries, targets=targets, files=files)
