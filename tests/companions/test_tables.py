"""Tables as people save them. With --segment 1, minmax prints each value that it read."""

import gzip
import io

import numpy as np
import pytest
from program import attempt, fields, refusal

VALUES = [["1.5", "2000.25", "-3"], ["4", "12345", "6.75"]]
PLAIN = "1.5,2000.25,-3\n4,12345,6.75\n"
EUROPEAN = "1,5;2000,25;-3\n4;12345;6,75\n"


def read(content, *options):
    """The rows of the table, and the warnings."""
    content = content.encode() if isinstance(content, str) else content
    done = attempt("minmax", "--segment", 1, *options, "-", input=content)
    assert done.returncode == 0, done.stderr
    cells = fields(done.stdout.decode())[1:]
    width = max(int(cell[2]) for cell in cells if cell[2] != "NA")
    values = [cell[0] for cell in cells]
    return [values[k : k + width] for k in range(0, len(values), width)], done.stderr.decode()


def as_npy(array):
    out = io.BytesIO()
    np.save(out, array)
    return out.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        PLAIN,
        PLAIN.rstrip(),
        PLAIN.replace(",", " "),
        PLAIN.replace(",", "\t"),
        PLAIN.replace(",", ";"),
        PLAIN.replace(",", ", "),
        PLAIN.replace(",", ",\t"),
        PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        PLAIN.replace("\n", "\n\n \n"),
        PLAIN.replace("\n", ",\n"),
        PLAIN.replace(",", "\t").replace("\n", "\t\n"),
        PLAIN.replace("-", "\N{MINUS SIGN}"),
        PLAIN + ",,\n",
        PLAIN.encode("utf-8-sig"),
        PLAIN.encode("utf-16"),
        gzip.compress(PLAIN.encode()),
        "# made by hand\n" + PLAIN + "# the end\n",
        "a,b,c\n" + PLAIN,
        "Na,K,inf\n" + PLAIN,
        "P1,P2,P3\n" + PLAIN,
        "P2\tb\tc\n" + PLAIN.replace(",", "\t"),
        "Sample 1,Sample 2,Sample 3\n" + PLAIN,
        "Sample 1\tSample 2\tSample 3\n" + PLAIN.replace(",", "\t"),
        "größe;b;c\n".encode("latin-1") + EUROPEAN.encode(),
        '"a","b,c","d"\n"1.5","2000.25","-3"\n"4","12345","6.75"\n',
        '"1,5","2000,25",-3\n4,12345,"6,75"\n',
        "   1.5  2000.25    -3\n\t4\t 12345  6.75  \n",
        "\t1.5\t2000.25\t-3\n\t4\t12345\t6.75\n",
        "+1.5e0 2.00025E+3 -.3D+01\n4. 012345 675e-2\n",
        EUROPEAN,
        EUROPEAN.replace(";", "\t"),
        EUROPEAN.replace(";", " "),
    ],
)
def test_ordinary_forms(content):
    assert read(content) == (VALUES, "")


@pytest.mark.parametrize(
    "content, options, expected, warning",
    [
        ("Title\n\na,b,c\n" + PLAIN, [], VALUES, "line 4: the numbers start here"),
        ("a,b,c\nmm,-,%\n" + PLAIN, [], VALUES, "line 3: the numbers start here"),
        ("\t2\t3\n4\t5\t6\n", [], [["NA", "2", "3"], ["4", "5", "6"]], "skipped 1"),
        ("1;2;\n4;5;6\n", [], [["1", "2", "NA"], ["4", "5", "6"]], "skipped 1"),
        ("1,,3\n4,5,\n", [], [["1", "NA", "3"], ["4", "5", "NA"]], "skipped 2"),
        ("1\t\t3\n\t5\t6\n", [], [["1", "NA", "3"], ["NA", "5", "6"]], "skipped 2"),
        ("1\t2\t3\n4\t\t6\n", [], [["1", "2", "3"], ["4", "NA", "6"]], "skipped 1"),
        ("a\tb\tc\n\t2\t3\n4\t5\t\n", [], [["NA", "2", "3"], ["4", "5", "NA"]], "skipped 2"),
        ("a,b,c\n1,2,\n4,5,6\n", [], [["1", "2", "NA"], ["4", "5", "6"]], "skipped 1"),
        ("#N/A,2,3\nn/a,5,6\n", [], [["NA", "2", "3"], ["NA", "5", "6"]], "skipped 2"),
        ("1,5\n2,25\n", [], [["1", "5"], ["2", "25"]], "give --decimal comma"),
        ("1,5\n2,25\n", ["--decimal", "point"], [["1", "5"], ["2", "25"]], ""),
        ("1,5\n2,25\n", ["--decimal", "comma"], [["1.5"], ["2.25"]], ""),
        ("a,b\n1,5\n2,25\n", [], [["1", "5"], ["2", "25"]], ""),
        ("length\n1,5\n2\n", [], [["1.5"], ["2"]], "read as a decimal comma"),
        ("1,234;7\n0,5;8\n", [], [["1.234", "7"], ["0.5", "8"]], ""),
        (
            "1,234\t7\n0,5\t8\n",
            ["--max-memory=16", "--device=cpu"],
            [["1.234", "7"], ["0.5", "8"]],
            "",
        ),
        ("1,234;7\n", ["--decimal", "comma"], [["1.234", "7"]], ""),
        ('"1,234","5,678"\n', ["--decimal", "comma"], [["1.234", "5.678"]], ""),
        (
            'a,b,c\n1,2,3\n4,"5,678",9\n',
            ["--decimal", "comma"],
            [["1", "2", "3"], ["4", "5.678", "9"]],
            "",
        ),
        ('"1,5"\n"2,25"\n', [], [["1.5"], ["2.25"]], ""),
        ("length (mm)\n1,5\n2,25\n", [], [["1.5"], ["2.25"]], "read as a decimal comma"),
        ("a\tb\n1,5\t\n2\t3\n", [], [["1.5", "NA"], ["2", "3"]], "read as a decimal comma"),
        (
            "1,2,\n\n# a,b,c\n3,4,\n5,6,7",
            [],
            [["1", "2", "NA"], ["3", "4", "NA"], ["5", "6", "7"]],
            "skipped 2",
        ),
        ("price\n1,234.5\n", [], [["1", "234.5"]], "line 2: the rows have more columns"),
        ("a,b\n1,5,2,25\n", [], [["1", "5", "2", "25"]], "more columns"),
        ("a\tb\n1 200\t3\n", [], [["1", "200", "3"]], "more columns"),
        ('"a" "b"\n"1" 5 6\n', [], [["1", "5", "6"]], "more columns"),
        ("P1\n5\n6\n", [], [["5"], ["6"]], ""),
    ],
)
def test_gaps_and_commas(content, options, expected, warning):
    values, said = read(content, *options)
    assert values == expected
    assert warning in said and bool(warning) == bool(said)


@pytest.mark.parametrize(
    "content, message",
    [
        ("1 2 3\n\n4 5\n", "line 3, column 3: the row has 2 values, but line 1 has 3"),
        ("1;2\n3;4;5\n", "line 2, column 3: the row has 3 values"),
        ("1 2\n3 4x\n", "line 2, column 2: '4x' is not a number"),
        ("1 2x\n3 4\n", "line 1, column 2: '2x' is not a number"),
        ("1.2.3\n4\n", "line 1, column 1: '1.2.3' is not a number"),
        ("x,1,2\n3,4,5\n", "if this line is a header, start it with #"),
        ("<0.01\n0.5\n", "line 1, column 1: '<0.01' is not a number"),
        ("\N{EN DASH}5\n3\n", "line 1, column 1"),
        ("(5) -$4\n3 4\n", "line 1, column 1: '(5)'"),
        ("P2\r\n2 2\r\n9 1\r\n", "a picture, not a table"),
        ("P1\n# bits\n2 2\n0 1\n1 0\n", "PBM or PPM"),
        ("1\n#DIV/0!\n", "line 2, column 1: '#DIV/0!'"),
        ("1 0x10\n", "'0x10' is not a number"),
        ("1 1e999\n", "'1e999' is too large"),
        ("1 2\n3 4\0\n", "line 2, column 2"),
        ("1,234;5\n6;7,890\n", "line 1, column 1: '1,234' may have a decimal comma"),
        ("1.5;2,5\n", "column 2: '2,5' has a decimal comma"),
        ("2,5;1.234\n", "column 2: '1.234' has a point"),
        ("1;1.234,5\n", "without thousands separators"),
        ("1,5,2,25\n3,4,5\n", "if these are decimal commas"),
        ("PK\3\4xl/", "zip archive"),
        ("\0\1\2\3 data\n", "not a text table"),
    ],
)
def test_bad_text(content, message):
    said = refusal(1, "minmax", "-", input=content.encode())
    assert "standard input: " in said and message in said


@pytest.mark.parametrize("kind", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
@pytest.mark.parametrize("byte_order, layout", [("<", "C"), (">", "F")])
def test_npy_of_every_type(kind, byte_order, layout):
    low, high = (-0.5, np.inf) if kind[0] == "f" else (np.iinfo(kind).min, np.iinfo(kind).max)
    expected = [[low, 1, 2], [3, high, 100]]
    array = np.array(expected, dtype=byte_order + kind, order=layout)
    assert read(as_npy(array)) == ([[str(value) for value in row] for row in expected], "")


def test_npy_of_other_shapes():
    assert read(as_npy(np.array([True, False])))[0] == [["1"], ["0"]]
    assert read(gzip.compress(as_npy(np.float32(0.1))))[0] == [["0.1"]]
    out = io.BytesIO()
    np.lib.format.write_array(out, np.array([[7.5, 8]]), version=(2, 0))
    assert read(out.getvalue())[0] == [["7.5", "8"]]


@pytest.mark.parametrize(
    "content, message",
    [
        (as_npy(np.zeros((2, 2, 2))), "more than two dimensions"),
        (as_npy(np.zeros((0, 2))), "no numbers"),
        (as_npy(np.zeros(2, complex)), "holds '<c16'"),
        (as_npy(np.array(["ab"])), "holds '<U2'"),
        (as_npy(np.zeros(2, [("a", "i4")])), "named fields"),
        (as_npy(np.zeros(9))[:-1], "truncated"),
        (as_npy(np.zeros(9))[:20], "truncated"),
        (as_npy(np.zeros(9)) * 2, "more data follows"),
        (gzip.compress(as_npy(np.zeros(9)))[:-5], "truncated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_npy(content, message):
    assert message in refusal(1, "minmax", "-", input=content)
