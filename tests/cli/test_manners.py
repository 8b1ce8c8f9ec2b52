"""The output file, signals, pipes and terminals."""

import contextlib
import os
import pty
import resource
import select
import shutil
import signal
import subprocess
import time

import pytest
from program import ROOT, attempt, command, refusal, run
from sequences import HBA, HBB, HUMAN, READS, random_dna, write_fasta

PATIENCE = 60
TERMINAL = {**{k: v for k, v in os.environ.items() if k != "NO_COLOR"}, "TERM": "xterm"}


@pytest.fixture(scope="module")
def long_job(tmp_path_factory):
    """One pair that no test waits for: 1e14 cells."""
    folder = tmp_path_factory.mktemp("long")
    files = [write_fasta(folder / n, {n: random_dna(n, 100_003) * 100}) for n in "qt"]
    return ["align", "-t", "1", "--score-only", "--no-pruning", *files]


def test_an_output_file_replaces_the_old_one_and_keeps_its_mode_and_links(tmp_path):
    old, link = tmp_path / "old.txt", tmp_path / "link.txt"
    old.write_text("before")
    old.chmod(0o640)
    link.symlink_to("old.txt")
    refusal(1, "align", "-o", link, "--alphabet", "dna", HBA, HUMAN)
    assert old.read_text() == "before"
    run("align", "-o", link, HBA, HBB)
    assert old.read_text() == run("align", "-o", "-", HBA, HBB)
    assert link.is_symlink() and old.stat().st_mode & 0o777 == 0o640
    assert sorted(tmp_path.iterdir()) == [link, old]


def test_the_output_is_never_an_input(tmp_path):
    copy = shutil.copy(HBA, tmp_path / "copy.fa")
    os.link(copy, tmp_path / "alias")
    with copy.open("rb") as reading, copy.open("ab") as appending:
        for words, how in (
            (["-o", copy, HBB, copy], {}),
            (["-o", tmp_path / "alias", copy, HBB], {}),
            (["-o", copy, "--matrix", copy, HBA, HBB], {}),
            (["-o", copy, "-", HBB], {"stdin": reading}),
            ([copy, HBB], {"stdout": appending}),
        ):
            assert "is also an input" in refusal(2, "align", *words, **how)
    assert copy.read_bytes() == HBA.read_bytes()


def test_output_to_a_pipe_a_device_and_a_descriptor(tmp_path):
    expected = run("align", HBA, HBB)
    fifo = tmp_path / "fifo"
    os.mkfifo(fifo)
    with subprocess.Popen(command("align", "-o", fifo, HBA, HBB)):
        assert fifo.read_text() == expected
    assert run("align", "-o", "/dev/null", HBA, HBB) == ""
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appending:
        attempt("align", "-o", "/dev/stdout", HBA, HBB, stdout=appending)
    assert log.read_text() == "earlier\n" + expected


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", ["out.tsv", "out.bam", "out.tsv.gz"])
def test_a_full_disk_leaves_no_file(dna, tmp_path, name, threads):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

    words = ["align", "-t", threads, *dna.files]
    assert "cannot write" in refusal(1, *words, "-o", tmp_path / name, preexec_fn=limit)
    assert not list(tmp_path.iterdir())


def test_a_full_standard_output_is_an_error():
    results = ["align", HBA, HBB], ["search", "-f", "bam", READS, HUMAN], ["info"]
    helps = ["-V"], ["--help"], ["search", "--help"], ["pi", "-h"], ["info", "--usage"]
    with open("/dev/full", "w") as full:
        for words in *results, *helps:
            assert "cannot write standard output" in refusal(1, *words, stdout=full)


@pytest.mark.parametrize("inherited", [signal.SIG_DFL, signal.SIG_IGN])
def test_a_closed_pipe_ends_the_run_quietly(inherited):
    reading, writing = os.pipe()
    os.close(reading)
    done = attempt(
        "align",
        HBA,
        HBB,
        stdout=writing,
        preexec_fn=lambda: signal.signal(signal.SIGPIPE, inherited),
    )
    os.close(writing)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


def test_messages_stay_out_of_the_output_when_standard_error_is_closed(tmp_path):
    attempt("align", "-v", "-o", tmp_path / "out", HBA, HBB, preexec_fn=lambda: os.close(2))
    assert (tmp_path / "out").read_text() == run("align", HBA, HBB)


def test_a_failure_does_not_wait_for_a_silent_pipe(tmp_path):
    queries = tmp_path / "q.fa"
    queries.write_text(">q\n" + "ACGT" * 30_000 + "\n>bad\nAC?T\n")
    words = command("align", "--paired", queries, "-")
    with subprocess.Popen(words, 0, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        with contextlib.suppress(BrokenPipeError):  # it may fail before it has read all this
            process.stdin.write(b">t\n" + b"ACGTACGT\n" * 300_000)
        assert process.wait(PATIENCE) == 1
        assert b"'?'" in process.stderr.read()


class OnTerminal:
    """A run whose standard output and error are a terminal."""

    def __init__(self, *words, env=TERMINAL):
        self.terminal, side = pty.openpty()
        self.process = subprocess.Popen(
            command(*words),
            stdout=side,
            stderr=side,
            env=env,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        os.close(side)
        self.shown = b""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.terminal)

    def read(self, until=None):
        while until is None or until not in self.shown:
            assert select.select([self.terminal], [], [], PATIENCE)[0]
            try:
                self.shown += os.read(self.terminal, 65536)
            except OSError:
                break
        return self.shown


def shown(*words, **how):
    with OnTerminal(*words, **how) as screen:
        return screen.read()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_long_pair_shows_progress_and_can_be_stopped(long_job, device, tmp_path, number):
    with OnTerminal(*long_job, "--device", device, "-o", tmp_path / "out.tsv") as screen:
        assert screen.read(until=b" left").startswith(b"\r[")
        assert len(list(tmp_path.iterdir())) == 1
        screen.process.send_signal(number)
        assert screen.process.wait(10) == -number
        assert screen.read().endswith(b"\r\x1b[K")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("number", [signal.SIGUSR1, signal.SIGUSR2, signal.SIGALRM])
def test_a_schedulers_signal_leaves_no_file(long_job, tmp_path, number):
    with subprocess.Popen(command(*long_job, "--device", "cpu", "-o", tmp_path / "out")) as process:
        while not list(tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(number)
        assert process.wait(PATIENCE) == -number
    assert not list(tmp_path.iterdir())


def test_no_bar_when_quiet_or_off_a_terminal(long_job):
    words = [*long_job, "--device", "cpu"]
    with OnTerminal(*words, "-q") as quiet, OnTerminal(*words) as usual:
        with subprocess.Popen(command(*words), stderr=subprocess.PIPE) as piped:
            usual.read(until=b" left")
            time.sleep(0.3)
            piped.terminate()
            assert piped.stderr.read() == b""
        quiet.process.terminate()
        assert quiet.read() == b""


def test_colour_only_on_a_terminal_that_wants_it():
    plain = run("align", HBA, HBB).replace("\n", "\r\n").encode()
    coloured = shown("align", HBA, HBB)
    assert b"\x1b[31m" in coloured
    for code in 0, 1, 31, 33, 36:
        coloured = coloured.replace(b"\x1b[%dm" % code, b"")
    assert coloured == plain
    assert shown("align", HBA, HBB, env={**TERMINAL, "NO_COLOR": "1"}) == plain
    assert shown("align", HBA, HBB, env={**TERMINAL, "TERM": "dumb"}) == plain


@pytest.mark.parametrize("form", ["tsv", "paf", "blast6", "fasta", "identity-matrix"])
def test_a_name_sends_no_control_codes_to_a_terminal(tmp_path, form):
    path = write_fasta(tmp_path / "odd.fa", {"a\x1b[2J": "ACGTTGCA", "b\a": "ACGTTGCA"})
    screen = shown("align", "--all-vs-all", "-f", form, path)
    assert b"a\\x1b[2J" in screen and b"b\\x07" in screen


def test_binary_output_is_not_written_to_a_terminal():
    assert shown("search", "-f", "bam", READS, HUMAN).startswith(b"antidiag: compressed output")
    assert shown("matrix", "-f", "npy", HBA, HBB).startswith(b"antidiag: npy is not for")
    assert shown("search", "-f", "png", READS, HUMAN).startswith(b"antidiag: png is not for")
    assert b"not for a terminal" in shown("sobel", "-f", "png", ROOT / "docs/mito.png", "-")


@pytest.mark.parametrize(
    "job",
    [
        *["matrix h.tsv.gz", "matrix h.csv", "align hits.xz", "search hits.bed", "align a.bcf"],
        *["align a.cram", "align a.maf.gz", "align -f paf a.bam", "align -f tsv a.vcf.bgz"],
        *["matrix h.pgm", "matrix h.jpeg", "align plot.gif"],
    ],
)
def test_a_name_that_promises_another_format_is_refused(tmp_path, job):
    *words, file = job.split()
    assert "in spite of its ." in refusal(2, *words, "-o", tmp_path / file, HBA, HBB)
    assert not list(tmp_path.iterdir())
