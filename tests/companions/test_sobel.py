"""The sobel command, against numpy, and the pictures that it reads and writes."""

import io
import resource
import struct
import zlib

import numpy as np
import pytest
from PIL import Image
from program import ROOT, attempt, refusal, run, unsanitized

ADAM7 = (
    (0, 0, 8, 8), (0, 4, 8, 8), (4, 0, 8, 4), (0, 2, 4, 4), (2, 0, 4, 2), (0, 1, 2, 2), (1, 0, 2, 1)
)  # fmt: skip


def edges_of(picture):
    weights = np.array([[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]])
    edges = np.zeros(picture.shape, np.uint8)
    if min(picture.shape) >= 3:
        windows = np.lib.stride_tricks.sliding_window_view(picture.astype(float), (3, 3))
        dx, dy = (windows * weights).sum((2, 3)), (windows * weights.T).sum((2, 3))
        edges[1:-1, 1:-1] = np.minimum(255, np.floor(np.sqrt(dx * dx + dy * dy)))
    return edges


def grey_of(samples, highest):
    levels = np.floor(samples.astype(float) * 255 / highest + 0.5).astype(int)
    return (
        (levels[..., :3] @ [299, 587, 114] + 500) // 1000 if levels.shape[2] > 2 else levels[..., 0]
    )


def gentle_samples(shape, highest):
    """Noise of so little contrast that an error of one level shows in the edges."""
    low = highest // 2 if highest >= 255 else 0
    return np.random.default_rng(1).integers(low, low + max(highest // 5, 1) + 1, shape)


def numbers(text):
    return np.loadtxt(io.StringIO(text), ndmin=2)


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_bytes(width, height, depth, colour_type, data=b"", interlaced=False, more=b""):
    header = struct.pack(">IIBBBBB", width, height, depth, colour_type, 0, 0, interlaced)
    body = chunk(b"gAMA", struct.pack(">I", 100000)) + more + chunk(b"IDAT", zlib.compress(data))
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", header) + body + chunk(b"IEND", b"")


def png_of(samples, depth, colour_type, interlaced=False, more=b""):
    def packed(row):
        bits = row.reshape(-1, 1) >> np.arange(depth)[::-1] & 1
        return b"\0" + np.packbits(bits).tobytes()

    passes = (
        [samples[y::down, x::across] for y, x, down, across in ADAM7] if interlaced else [samples]
    )
    data = b"".join(packed(row) for part in passes if part.size for row in part)
    return png_bytes(samples.shape[1], samples.shape[0], depth, colour_type, data, interlaced, more)


@pytest.mark.parametrize("budget", [[], ["--max-memory", "100K"]])
def test_table_of_doubles(each, tmp_path, budget):
    picture = np.random.default_rng(1).uniform(-40, 60, (513, 385))
    np.savetxt(tmp_path / "in.txt", picture)
    assert each.run("sobel", *budget, tmp_path / "in.txt", tmp_path / "out.txt") == ""
    assert np.array_equal(np.loadtxt(tmp_path / "out.txt"), edges_of(picture))


@pytest.mark.parametrize("shape", [(1, 1), (2, 7), (7, 2), (3, 3), (35, 17)])
def test_small_shapes(each, tmp_path, shape):
    picture = gentle_samples(shape, 255)
    np.save(tmp_path / "in.npy", picture)
    assert np.array_equal(numbers(each.run("sobel", tmp_path / "in.npy", "-")), edges_of(picture))


@pytest.mark.parametrize("interlaced", [False, True])
@pytest.mark.parametrize(
    "colour_type, channels, depth",
    [(0, 1, 1), (0, 1, 4), (0, 1, 8), (0, 1, 16), (2, 3, 8), (2, 3, 16), (4, 2, 8), (6, 4, 16)],
)
def test_png_of_every_kind(colour_type, channels, depth, interlaced):
    for shape in (19, 21), (9, 3):
        samples = gentle_samples((*shape, channels), 2**depth - 1)
        found = run("sobel", "-q", "-", "-", input=png_of(samples, depth, colour_type, interlaced))
        assert np.array_equal(numbers(found), edges_of(grey_of(samples, 2**depth - 1)))


def test_png_with_a_palette_and_transparency():
    palette, indices = gentle_samples((16, 3), 255), gentle_samples((12, 13), 75)
    more = chunk(b"PLTE", palette.astype(np.uint8).tobytes()) + chunk(b"tRNS", bytes(range(16)))
    found = run("sobel", "-q", "-", "-", input=png_of(indices, 4, 3, more=more))
    assert np.array_equal(numbers(found), edges_of(grey_of(palette[indices], 255)))


def test_real_picture(each, tmp_path):
    each.run("sobel", ROOT / "docs/mito.png", tmp_path / "out.png")
    colours = np.array(Image.open(ROOT / "docs/mito.png").convert("RGB"))
    assert np.array_equal(Image.open(tmp_path / "out.png"), edges_of(grey_of(colours, 255)))


@pytest.mark.parametrize("highest", [15, 255, 1023, 65535])
def test_pgm(highest):
    samples = gentle_samples((6, 9, 1), highest)
    header = f" # a comment\n9 6\n# another\n{highest}\n".encode()
    text = " ".join(map(str, samples.ravel())).encode()
    binary = samples.astype(">u2" if highest > 255 else "u1").tobytes()
    for content in b"P2" + header + text, b"P5" + header + binary:
        found = run("sobel", "-", "-", input=content)
        assert np.array_equal(numbers(found), edges_of(grey_of(samples, highest)))


@pytest.mark.parametrize(
    "name, load",
    [
        ("out.PNG", Image.open),
        ("out.pgm", Image.open),
        ("out.npy", np.load),
        ("out.csv", lambda path: np.loadtxt(path, delimiter=",")),
        ("out.tsv", lambda path: np.loadtxt(path, delimiter="\t")),
        ("out.dat", lambda path: np.loadtxt(path, delimiter=" ")),
    ],
)
def test_output_by_extension(tmp_path, name, load):
    picture = gentle_samples((5, 8), 255)
    np.savetxt(tmp_path / "in.txt", picture)
    run("sobel", tmp_path / "in.txt", tmp_path / name)
    assert np.array_equal(load(tmp_path / name), edges_of(picture))


def test_width_and_threshold():
    picture = gentle_samples((4, 6), 255)
    edges = edges_of(picture)
    for separator in " ", "\n":
        flat = separator.join(map(str, picture.ravel())).encode()
        assert np.array_equal(numbers(run("sobel", "--width", 6, "-", "-", input=flat)), edges)
    limit = np.sort(edges.ravel())[-3]
    found = run("sobel", "--width", 6, "--threshold", limit, "-", "-", input=flat)
    assert np.array_equal(numbers(found), np.where(edges >= limit, 255, 0))
    assert "24 values do not divide" in refusal(1, "sobel", "--width", 5, "-", "-", input=flat)
    assert b"--width" in attempt("sobel", "-", "-", input=flat).stderr
    assert "shear" in refusal(1, "sobel", "--width", 2, "-", "-", input=b"1 2 3\n4 5 6\n")


def test_a_missing_value_is_named():
    done = attempt("sobel", "-", "-", input=b"1,,3\n4,5,6\n7,8,9\n")
    assert done.stdout == b"0 0 0\n0 255 0\n0 0 0\n" and b"row 1, column 2" in done.stderr


def npy_header(shape):
    out = io.BytesIO()
    header = {"descr": "<f8", "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(out, header)
    return out.getvalue()


@unsanitized
@pytest.mark.parametrize(
    "content, message",
    [
        (png_bytes(65536, 32769, 8, 0), "over the limit of 2147483648"),
        (png_bytes(2**31 - 1, 2**31 - 1, 16, 6), "over the limit of 2147483648"),
        (png_bytes(2**31 - 1, 1, 16, 6), "pixels wide"),
        (b"P5 65536 32769 255 ", "over the limit of 2147483648"),
        (b"P2 4294967296 99999999999999999999999 255 ", "over the limit of 2147483648"),
        (npy_header((2**32, 2**32)), "over the limit of 2147483648"),
        (png_bytes(65536, 32768, 8, 0), "cannot be read"),
        (b"P5 65536 32768 255 ", "truncated"),
        (npy_header((65536, 32768)), "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_header_alone_claims_no_memory(content, message):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (200 << 20, 200 << 20))

    said = refusal(
        1, "sobel", "--device", "cpu", "-t", 1, "-", "-", input=content, preexec_fn=limit
    )
    assert message in said


def test_broken_pictures_leave_no_output(tmp_path):
    good = png_of(gentle_samples((9, 9), 255), 8, 0)
    for content, message in [
        (good[:-20], "truncated"),
        (good[:-1], "truncated"),
        (good[:70] + b"?" + good[71:], "cannot be read"),
        (b"P2 2 1 9 3 10", "row 1, column 2: 10 is over"),
        (b"P2 2 1 9 3 4 5", "more pixels"),
        (b"P2 2 1 9 3 x", "line 1: the PGM file has something other than a whole number"),
        (b"P2\r\n# note\r\n2 1\n9\n3 -1\n", "line 5: "),
        (b"P5\r\n2 1\r\n255\r\nA ", "CRLF"),
        (b"P5 1 1 255\nA#BC", "more pixels"),
        (b"P6\n1 1\n255\nRGB", "PPM"),
        (b"P2 2 1 0 0 0", "maximum"),
        (b"\xff\xd8\xff\xe0", "JPEG"),
    ]:
        assert message in refusal(1, "sobel", "-", tmp_path / "out.png", input=content)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "words", [["a"], ["a", "b.jpg"], ["a", "b", "-o", "c"], ["a", "b", "--threshold", "256"]]
)
def test_wrong_command_lines(words):
    refusal(2, "sobel", *words)
