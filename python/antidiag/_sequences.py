"""What counts as a sequence, or as a list of them."""

import os
import re
from collections.abc import Iterable, Mapping
from typing import Any, Protocol, SupportsBytes

from . import _native


class Record(Protocol):
    """Such as Biopython's SeqRecord."""

    @property
    def seq(self) -> Any: ...


OneSequence = str | bytes | bytearray | SupportsBytes | Record
ManySequences = OneSequence | Iterable[OneSequence]


class NamedLetters(bytes):
    """A record's letters, which carry its name into the alignments."""

    name: str | None = None
    circular: bool  # set only on those of a record that says so


def is_one_sequence(given: object) -> bool:
    return isinstance(given, str | bytes | bytearray) or (
        # Asking the type keeps a table with a column named `seq` from passing for a record.
        hasattr(type(given), "__bytes__") or hasattr(type(given), "seq")
    )


def refuse_file_names(*sequences: object) -> None:
    """No sequence has a dot or a slash, so whether a file exists changes only the message."""
    for given in sequences:
        if isinstance(given, str) and ("." in given or "/" in given) and os.path.exists(given):
            raise ValueError(
                f"{given!r} is a file's name, not a sequence; read it first, as with Bio.SeqIO"
            ) from None


def is_circle(record: Any, length: int) -> bool:
    if getattr(record, "annotations", {}).get("topology") == "circular":
        return True
    description = getattr(record, "description", None) or ""
    if not _native.says_circular(description.encode(errors="replace")):
        return False
    # A slice keeps the description of its record, in which an assembler gives the length.
    stated = re.search(r"\blength=(\d+)", description)
    return not stated or int(stated[1]) == length


def letters_of(given: Any) -> str | bytes:
    """Letters that cannot change while the library reads them without the GIL."""
    if isinstance(given, str | bytes):
        refuse_file_names(given)
        return given
    # A path has __bytes__ too, and a file's name may well pass for a peptide.
    if not is_one_sequence(given) or isinstance(given, os.PathLike):
        raise TypeError(f"a sequence is str, bytes, Seq or SeqRecord, not {type(given).__name__}")
    if not hasattr(given, "seq"):
        return bytes(given)
    letters = letters_of(given.seq)
    named = NamedLetters(letters.encode() if isinstance(letters, str) else letters)
    named.name = getattr(given, "id", None)
    if is_circle(given, len(named)):
        named.circular = True
    return named


def name_of(letters: str | bytes) -> str | None:
    return letters.name if isinstance(letters, NamedLetters) else None


def items_of(given: Any) -> Any:
    """One sequence is a list of one, never a list of its letters."""
    if is_one_sequence(given):
        return [given]
    if isinstance(given, Mapping) or hasattr(given, "columns"):
        # Going through these gives names, which may well pass for peptides.
        raise TypeError(f"give the sequences in the {type(given).__name__}, not the whole of it")
    return given


def sequence_list(given: Any) -> _native.Sequences:
    if isinstance(given, _native.Sequences):
        return given
    items = items_of(given)
    if type(items) is not list:
        items = [one if type(one) is str else letters_of(one) for one in items]
    if not items:
        raise ValueError("the list of sequences is empty")
    refuse_file_names(items[0])
    listed = _native.Sequences(items, letters_of)
    if not listed[0] and is_one_sequence(given):
        raise ValueError("the sequence is empty")
    return listed
