"""The program's `pretty` format, as text and for a notebook."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from html import escape
from itertools import groupby, islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._alignment import Alignment

BLOCK_COLUMNS = 60
MOST_NOTEBOOK_BLOCKS = 50
COLOURS = {":": "#e6b80055", ".": "#e6404055", " ": "#30a0e055"}  # these suit dark themes too

Paint = Callable[[str, str], str]  # of letters and their marks


def side(name: str, start: int, end: int, length: int) -> str:
    span = f"{start + 1}-{end} of " if end > start else ""
    return f"{name}, {span}{length} letter{'s' * (length != 1)}"


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({100 * part / max(whole, 1):.2f}%)"


def head(found: Alignment) -> str:
    scoring, searched, similar, whole, columns = found._describe()
    traced = hasattr(found, "cigar")
    query_span = (found.query_start, found.query_end) if traced else (0, 0)
    target_span = (found.target_start, found.target_end) if traced else (0, 0)
    lines = {
        "Query": side(found.query_name or "query", *query_span, found.query_length)
        + ", reverse strand" * found.reverse,
        "Target": side(found.target_name or "target", *target_span, found.target_length)
        + ", across the origin" * (target_span[1] > found.target_length),
        "Scoring": scoring,
        "Score": f"{found.score:.12g}",
    }
    if searched and found.evalue is not None:
        lines["Score"] += f" ({found.bit_score:.1f} bits, E-value {found.evalue:.3g})"
    if traced and found.cigar:
        lines["Identity"] = share(found.matches, whole)
        lines["Similarity"] = share(similar, whole)
        lines["Gaps"] = share(columns - found.matches - found.mismatches, columns)
    shown = "".join(f"{label + ':':<12}{line}\n" for label, line in lines.items())
    return shown + "Nothing aligns.\n" * (traced and not found.cigar)


def numbered_rows(row: str, numbers: range, length: int) -> Iterator[tuple[str, str, str]]:
    """Each block's first number, letters and last number. A circle's numbers start again."""
    for start in range(0, len(row), BLOCK_COLUMNS):
        letters = row[start : start + BLOCK_COLUMNS].upper()
        count = len(letters) - letters.count("-")
        if count:
            yield str(numbers[0] % length + 1), letters, f" {numbers[count - 1] % length + 1}"
        else:
            yield "", letters, ""
        numbers = numbers[count:]


def blocks(found: Alignment, paint: Paint) -> Iterator[str]:
    if not hasattr(found, "cigar"):
        return
    width, all_marks = len(str(max(found.query_end, found.target_end))), found.match_line
    in_query = range(found.query_start, found.query_end)[:: -1 if found.reverse else 1]
    in_target = range(found.target_start, found.target_end)
    for start, *rows in zip(
        range(0, len(all_marks), BLOCK_COLUMNS),
        numbered_rows(found.query_aligned, in_query, found.query_length),
        numbered_rows(found.target_aligned, in_target, found.target_length),
        strict=True,
    ):
        marks = all_marks[start : start + BLOCK_COLUMNS]
        query, target = (f"{first:>{width}} {paint(row, marks)}{last}" for first, row, last in rows)
        yield f"\nQuery  {query}\n{'':{width + 8}}{marks}\nTarget {target}\n"


def text(found: Alignment) -> str:
    return head(found) + "".join(blocks(found, lambda letters, _: letters))


def coloured(letters: str, marks: str) -> str:
    pieces = []
    for mark, run in groupby(zip(letters, marks, strict=True), lambda column: column[1]):
        piece = "".join(letter for letter, _ in run)
        colour = COLOURS.get(mark)
        pieces.append(f'<span style="background:{colour}">{piece}</span>' if colour else piece)
    return "".join(pieces)


def html(found: Alignment) -> str:
    rest = blocks(found, coloured)
    shown = "".join(islice(rest, MOST_NOTEBOOK_BLOCKS))
    if next(rest, None):
        shown += "\n... print() shows the rest.\n"
    return f'<pre style="line-height:1.25">{escape(head(found))}{shown}</pre>'
