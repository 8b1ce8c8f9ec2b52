"""Tables, matrices and pictures as pandas, R and other programs save them."""

import io

import pytest
from PIL import Image
from program import attempt, refusal, run, table


def extremes(text):
    done = attempt("minmax", "-", input=text.encode())
    assert done.returncode == 0, done.stderr
    return " ".join(done.stdout.decode().splitlines()[1].split()), done.stderr.decode()


@pytest.mark.parametrize(
    "text",
    [
        ",a,b\n0,5.5,6.5\n1,7.5,8.5\n",
        "\ta\tb\n0\t5.5\t6.5\n1\t7.5\t8.5\n",
        '"","a","b"\n"TP53",5.5,6.5\n"1,2-diol",7.5,8.5\n',
        '"";"a";"b"\n"1";5,5;6,5\n"2";7,5;8,5\n',
        "\ta\tb\ngene one\t5.5\t6.5\ngene two\t7.5\t8.5\n",
        "Unnamed: 0,a,b\n0,5.5,6.5\n1,7.5,8.5\n",
    ],
)
def test_row_labels_are_no_numbers(text):
    assert extremes(text) == ("5.5 1 1 8.5 2 2 4", "")


@pytest.mark.parametrize("separator", [",", "\t"])
def test_the_numbered_header_of_pandas(separator):
    found, warning = extremes(",0,1\n0,5.5,6.5\n1,7.5,8.5\n".replace(",", separator))
    assert found == "5.5 1 1 8.5 2 2 4"
    assert warning.count("row labels") == 1


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ta\tb\n1\t2\n3\t4\n", "1 1 1 4 2 2 4"),
        (",a,b\n,1,2\n,3,4\n", "1 1 2 4 2 3 4"),
        (",0,1\n2,3,4\n", "0 1 2 4 2 3 5"),
    ],
)
def test_an_empty_first_cell_alone_makes_no_labels(text, expected):
    assert extremes(text)[0] == expected


def test_a_bad_cell_is_placed_with_the_label_counted():
    assert "line 2, column 3: 'x'" in refusal(1, "minmax", "-", input=b",a,b\n0,1,x\n")


@pytest.mark.parametrize(
    "text",
    [
        '"","A","C","G","T"\n"A",2,-7,-1,-3\n"C",-3,2,-3,-1\n"G",-1,-3,2,-3\n"T","-3",-1,-3,2\n',
        "A C G T\nA 2 -7 -1 -3\nC -3 2 -3 -1\nG -1 -3 2 -3\nT -3 -1 -3 2\n".replace("-", "\u2212"),
    ],
)
def test_matrices_with_quotes_or_the_typeset_minus(tmp_path, text):
    (tmp_path / "m.csv").write_text(text, encoding="utf-8")
    how = "--matrix", tmp_path / "m.csv", "--mode", "global", "-f", "tsv", "--literal"
    assert table(run("align", *how, "GGAGG", "GGCGG"))[0]["score"] == "1"


@pytest.mark.parametrize("mode", ["LA", "RGBA"])
@pytest.mark.parametrize("alpha", [0, 254, 255])
def test_transparency_brings_a_warning_only_if_it_is_used(mode, alpha):
    picture, saved = Image.new("RGBA", (4, 3), (9, 9, 9, 255)), io.BytesIO()
    picture.putpixel((3, 2), (9, 9, 9, alpha))
    picture.convert(mode).save(saved, "png")
    done = attempt("sobel", "-", "-", input=saved.getvalue())
    assert (done.returncode, done.stdout) == (0, b"0 0 0 0\n" * 3)
    assert done.stderr.count(b"alpha is ignored") == (alpha < 255)
