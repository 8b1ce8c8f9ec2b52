"""On a card, or else on the emulator. Each test has its own process, since CUDA forbids a fork."""

import os

import pytest
from interpreter import run_python


@pytest.fixture
def run_on_gpu(tmp_path):
    """The script gets `size`, which is small on the emulator."""
    ask = "try: antidiag.gpus()\nexcept antidiag.DeviceError as trouble: print(trouble)"
    trouble = run_python(ask, tmp_path)
    emulated = os.environ.get("ANTIDIAG_EMULATED_PACKAGE")
    if trouble and os.environ.get("ANTIDIAG_REQUIRE_GPU") == "1":
        pytest.fail(trouble)
    if trouble and not emulated:
        pytest.skip(trouble)
    size = f"\n        size = {1 if trouble else 50}"
    return lambda script: run_python(size + script, tmp_path, emulated if trouble else None)


def test_the_gpu_gives_the_cpu_s_results(run_on_gpu):
    script = """
        genome = dna(0, 400 * size)
        targets = [genome[at : at + 90 + at % 70] for at in range(0, len(genome), 20)]
        reads = [dna(at, 9) + target[10:40] + target[43:70] for at, target in enumerate(targets)]
        def everything(aligner):
            database = aligner.database(targets)
            for mode in ("local", "global", "glocal", "semi-global"):
                yield aligner.align_pairs(reads, targets, mode=mode, strand="both")
            yield aligner.search(reads[:4], database, top=3)
            yield aligner.search(reads[4], database, top="all", max_evalue=1e-5)
            yield aligner.all_hits(reads[0], genome, min_score=18, circular=True)
            yield aligner.split(reads[3] + reads[9], genome, min_score=30)
            yield aligner.all_vs_all(targets[:8], preset="needle")
            yield aligner.score_matrix(reads[:3], targets).tolist()
            yield aligner.dump(reads[0], targets[0]).tolist()
        expected = list(everything(antidiag.Aligner(device="cpu")))
        assert all(expected)
        for no_pruning in (False, True):  # without it, most of these pairs never reach the card
            gpu = antidiag.Aligner(device="gpu", no_pruning=no_pruning)
            assert list(everything(gpu)) == expected
        print(gpu.usage.engine, gpu.usage.device_peak > 0)
    """
    shown = run_on_gpu(script)
    assert shown.startswith("gpu") and shown.endswith("True")


def test_a_database_is_searched_on_the_card_again_and_again(run_on_gpu):
    script = """
        targets = [dna(seed, 40) for seed in range(300 * size)]
        gpu, cpu = antidiag.Aligner(device="gpu"), antidiag.Aligner(device="cpu")
        database = gpu.database(targets)
        for query in targets[:3]:
            assert gpu.search(query, database, top=2) == cpu.search(query, targets, top=2)
        print(gpu.usage.engine, gpu.usage.device_peak >= 40 * len(targets))
    """
    shown = run_on_gpu(script)
    assert shown.startswith("gpu") and shown.endswith("True")


def test_after_a_fork_the_gpu_is_refused_and_auto_uses_the_cpu(run_on_gpu):
    script = """
        aligner, automatic = antidiag.Aligner(device="gpu"), antidiag.Aligner()
        targets = [dna(seed, 100) for seed in range(20)]
        database = aligner.database(targets)
        expected = aligner.search(targets[3], database)
        def inherited(query):
            return aligner.search(query, database)
        with multiprocessing.get_context("fork").Pool(1) as pool:
            for task in [(inherited, [targets[3]]), (aligner.search, [targets[3], database])]:
                try:
                    pool.apply(*task)
                except antidiag.DeviceError as trouble:
                    print(trouble)
            assert pool.apply(automatic.search, [targets[3], targets]) == expected
        assert inherited(targets[3]) == expected
    """
    assert run_on_gpu(script).count("spawn") == 2
