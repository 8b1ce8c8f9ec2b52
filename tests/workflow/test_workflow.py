"""The Snakefile against single runs of the program, run locally and on stand-ins for Slurm.

ANTIDIAG_SNAKEMAKE names another snakemake than that on PATH.
"""

import gzip
import os
import random
import shutil
import subprocess
from pathlib import Path

import pytest

ANTIDIAG = os.path.abspath(os.environ["ANTIDIAG"])
SNAKEMAKE = os.environ.get("ANTIDIAG_SNAKEMAKE", "snakemake")
SNAKEFILE = Path(__file__).resolve().parents[2] / "workflow" / "Snakefile"
QUERY, TARGET = "my reads (2).fq", "the user's targets.fa"

pytestmark = pytest.mark.skipif(
    not (shutil.which(SNAKEMAKE) and shutil.which("samtools")),
    reason="snakemake or samtools is not installed",
)


@pytest.fixture
def folder(tmp_path):
    """Nameless reads, of which the first holds two parts' worth of letters."""
    chance = random.Random(1)
    targets = ["".join(chance.choices("ACGT", k=600)) for _ in range(3)]
    reads = [targets[0]] + [chance.choice(targets)[i * 50 : i * 50 + 50] for i in range(8)]
    folder = tmp_path / "a folder"
    folder.mkdir()
    (folder / TARGET).write_text("".join(f">t{i}\n{t}\n" for i, t in enumerate(targets)))
    (folder / QUERY).write_text("".join(f"@\n{r}\n+\n{'I' * len(r)}\n" for r in reads))
    return folder


def snakemake(folder, *flags, **settings):
    settings = {"query": QUERY, "target": TARGET, "parts": 4, "antidiag": ANTIDIAG, **settings}
    config = [f"{name}={value}" for name, value in settings.items()]
    return subprocess.run(
        [SNAKEMAKE, "-s", SNAKEFILE, "--scheduler", "greedy", *flags]
        + ["--cores", "1"] * ("--jobs" not in flags)
        + ["--config", *config],
        cwd=folder,
        env={**os.environ, "XDG_CACHE_HOME": str(folder / ".cache")},
        capture_output=True,
        text=True,
        check=False,
    )


def succeed(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def single_run(folder, command, *options):
    arguments = [ANTIDIAG, command, *options, QUERY, TARGET]
    return subprocess.run(arguments, cwd=folder, capture_output=True, check=True).stdout


def sam_lines(data):
    view = subprocess.run(["samtools", "view", "-h"], input=data, capture_output=True, check=True)
    assert view.stderr == b""
    return [line for line in view.stdout.splitlines() if not line.startswith(b"@PG")]


@pytest.mark.parametrize(
    ("command", "kind"),
    [("align", "tsv"), ("search", "blast6"), ("search", "bam"), ("align", "sam")],
)
def test_parts_merge_to_the_result_of_one_run(folder, command, kind):
    output = f"all hits k=1.{kind}"
    succeed(snakemake(folder, command=command, options="--min-score 20", output=output))
    merged = (folder / output).read_bytes()
    whole = single_run(folder, command, "--min-score", "20", "-f", kind)
    read = sam_lines if kind in ("sam", "bam") else bytes.splitlines
    assert len(read(whole)) >= 9
    assert read(merged) == read(whole)
    assert not list(folder.glob("*.parts/*/*"))


def test_a_name_that_promises_compression_gets_it_or_an_error(folder):
    succeed(snakemake(folder, output="hits.paf.gz", parts=2))
    merged = gzip.decompress((folder / "hits.paf.gz").read_bytes())
    assert merged == single_run(folder, "search", "-f", "paf")
    done = snakemake(folder, output="hits.xz", format="paf")
    assert done.returncode != 0 and "in spite of its .xz" in done.stdout + done.stderr


def test_a_killed_job_is_the_only_one_redone(folder):
    """The third job to start is killed, and leaves half a file as a dying node might."""
    program = folder / "fragile antidiag"
    program.write_text(
        f"""#!/bin/bash
echo "$*" >> calls
if [ "$(wc -l < calls)" = 3 ]; then
    echo half > "${{@: -4:1}}"
    kill -KILL $$
fi
exec "{ANTIDIAG}" "$@"
"""
    )
    program.chmod(0o755)
    settings = {"output": "hits.tsv", "antidiag": program, "options": ""}
    assert snakemake(folder, **settings).returncode != 0
    assert not (folder / "hits.tsv").exists()

    succeed(snakemake(folder, "--rerun-incomplete", **settings))
    assert (folder / "hits.tsv").read_bytes() == single_run(folder, "search")
    calls = (folder / "calls").read_text().splitlines()
    assert len(calls) == 5
    assert calls.count(calls[2]) == 2

    options = ["--target-region", "{t1}:1-300"]
    succeed(snakemake(folder, **settings | {"options": " ".join(options)}))
    assert (folder / "hits.tsv").read_bytes() == single_run(folder, "search", *options)


@pytest.mark.parametrize(
    ("command", "options", "kind"),
    [
        ("search", "--split --min-score 40 --columns +query_coverage", "tsv"),
        ("search", "--all-hits --min-score 40", "summary"),
        ("align", "--circular --mode glocal", "vcf"),
        ("align", "--target-region t1 --wildcards query --mode glocal", "msa"),
        ("align", "--max-differences 3", "fasta"),
    ],
)
def test_options_reach_each_part(folder, command, options, kind):
    succeed(snakemake(folder, command=command, options=options, output=f"all.{kind}", parts=3))
    whole = single_run(folder, command, *options.split(), "-f", kind)
    assert len(whole.splitlines()) >= 9
    assert (folder / f"all.{kind}").read_bytes() == whole


@pytest.fixture
def slurm(tmp_path, monkeypatch):
    """The folder of the stand-ins, and Snakemake's flags for Slurm."""
    commands = tmp_path / "slurm"
    commands.mkdir()
    for name in ("sbatch", "srun", "sacct", "sacctmgr", "sinfo", "scontrol", "scancel"):
        (commands / name).symlink_to(Path(__file__).with_name("slurm.sh"))
    monkeypatch.setenv("PATH", f"{commands}:{os.environ['PATH']}")
    monkeypatch.setenv("USER", "user")
    if subprocess.check_output([SNAKEMAKE, "--version"]).startswith(b"7."):
        return commands, ["--slurm", "--max-status-checks-per-second", "1"]
    return commands, ["--executor", "slurm", "--slurm-init-seconds-before-status-checks", "1"]


@pytest.mark.parametrize(("device", "gpus"), [("gpu", 1), ("cpu", 0)])
def test_slurm_runs_each_part_with_its_resources(folder, slurm, device, gpus):
    commands, flags = slurm
    folder = folder.rename(folder.with_name("plain"))  # Snakemake 7 does not quote its own folder
    program = commands / "antidiag"
    program.write_text(
        f'#!/bin/bash\necho "$*" >> calls\nexec "{ANTIDIAG}" "${{@/#gpu/cpu}}"\n'  # no card needed
    )
    program.chmod(0o755)
    resources = ["slurm_partition=gpu", "slurm_account=mylab", "runtime=120", "mem_mb=16000"]
    flags += ["--jobs", "2", "--default-resources", *resources]
    settings = {"output": "hits.tsv", "options": "--top 1", "parts": 2, "threads": 3}
    succeed(snakemake(folder, *flags, antidiag=program, device=device, **settings))
    assert (folder / "hits.tsv").read_bytes() == single_run(folder, "search", "--top", "1")
    assert (folder / "calls").read_text().count(f"--device {device}") == 2
    jobs = [path.read_text().split() for path in commands.glob("*.submitted")]
    assert len(jobs) == 2
    for words in jobs:
        assert "--cpus-per-task=3" in words
        assert words.count("--gres=gpu:1") + words.count("--gpus=1") == gpus


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"output": "dots.png"}, "sam, bam, not 'png'"),
        ({"output": "hits.tsv", "options": "--top 1 --paired"}, "may not hold --paired"),
        ({"output": "hits.tsv", "options": "-fpaf"}, "use the setting format"),
        ({"output": "hits.tsv", "part": 3}, "unknown setting part"),
        ({"output": "{hits}.tsv"}, "has a brace"),
        ({"output": ""}, "give the output file"),
        ({"output": QUERY, "format": "tsv"}, "one of the inputs"),
    ],
)
def test_bad_settings_are_named(folder, settings, cause):
    result = snakemake(folder, **settings)
    assert result.returncode != 0
    assert cause in result.stdout + result.stderr
