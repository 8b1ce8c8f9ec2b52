"""Each recorded command writes what it wrote in the release. See README.md."""

import gzip
import hashlib
import re
import shlex
from pathlib import Path

import pytest
from program import attempt

HERE = Path(__file__).parent

# What belongs to the version or the machine, and what stands for it in a record.
VARYING = {
    r"(?m)^(@PG\t.*\tVN:)[^\t]*\tCL:\S*": r"\1VERSION\tCL:antidiag",
    r"(?m)^(##source=)?antidiag \d\S*$": r"\1antidiag VERSION",
    r"(?m)^(htslib|vector instructions|engine): .*": r"\1: ...",
    r"(?m)(^GPU.*\n)+": "GPU...\n",
}


def digest(data):
    return f"{len(data)} bytes, SHA-256 {hashlib.sha256(data).hexdigest()}\n"


def readable(path):
    """Compressed formats are recorded by their content, since the compressor may differ."""
    if path.suffix == ".png":
        picture = pytest.importorskip("PIL.Image").open(path)
        return f"{picture.mode} {picture.size}, {digest(picture.tobytes())}"
    if path.suffix == ".gz":
        return gzip.decompress(path.read_bytes()).decode()
    if path.suffix == ".bam":
        data = gzip.decompress(path.read_bytes())
        header_end = 8 + int.from_bytes(data[4:8], "little")
        return data[8:header_end].decode() + digest(data[header_end:])
    return digest(path.read_bytes()) if path.suffix in (".npy", ".pgm") else path.read_text()


@pytest.mark.parametrize("record", sorted(HERE.glob("records/*.txt")), ids=lambda path: path.stem)
def test_a_command(record, tmp_path, expect_record):
    command = record.read_text(encoding="utf-8").partition("\n")[0]
    words = [word.replace("OUT.", f"{tmp_path}/OUT.") for word in shlex.split(command)[2:]]
    done = attempt(*words, cwd=HERE / "inputs")
    text = done.stdout.decode() + "".join(map(readable, tmp_path.iterdir()))
    text = text.replace(f"{tmp_path}/", "")
    for pattern, replacement in VARYING.items():
        text = re.sub(pattern, replacement, text)
    expect_record(record, f"{command}\n{text}exit status {done.returncode}\n")
