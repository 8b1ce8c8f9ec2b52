"""Plants known events in a genome, and checks that `align -f vcf` gives them back.

usage: python3 tests/jobs/events.py PROGRAM GENOME.fa.gz [SEED [CASES]]

A case is right if it has one record for each event, and the records turn the reference into the
true sequence. The program gets no option but the format. Files of wrong cases are kept.
"""

import gzip
import random
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

LENGTH = 9000
LARGE = "deletion", "insertion", "replacement", "inversion", "tandem", "copy"
KINDS = (
    *("small", "dense", *LARGE, "unknown", "near end", "close", "in repeat", "beside repeat"),
    *("array", "references", "part", "divergent", "any start", "turns"),
)


class Event(NamedTuple):
    start: int
    end: int
    letters: str
    shown: str | None = None  # by the query instead


def reverse(letters):
    return letters[::-1].translate(str.maketrans("ACGT", "TGCA"))


def size(rng, low=60, high=2000):
    return int(low * (high / low) ** rng.random())


def draw(rng, count):
    return "".join(rng.choices("ACGT", k=count))


def other(rng, letter):
    return rng.choice("ACGT".replace(letter, ""))


def mutated(rng, letters, rate):
    return "".join(other(rng, letter) if rng.random() < rate else letter for letter in letters)


def small(rng, reference, at, longest=8):
    count = rng.randint(1, longest)
    choices = (at + 1, other(rng, reference[at])), (at + count, ""), (at, draw(rng, count))
    return Event(at, *rng.choice(choices))


def large(rng, reference, kind, at):
    count = size(rng)
    stretch = reference[at : at + count]
    end, letters = {
        "deletion": (at + count, ""),
        "insertion": (at, draw(rng, count)),
        "replacement": (at + count, draw(rng, size(rng))),
        "inversion": (at + count, reverse(stretch)),
        "tandem": (at, stretch),
        "copy": (at, mutated(rng, reference[700 : 700 + count], 0.02)),
    }[kind]
    return Event(at, end, letters)


def divergence(rng, reference, start, end):
    """One letter in seven differs, mostly by substitution."""
    while (start := start + 1 + int(rng.expovariate(1 / 6))) < end:
        substitution = Event(start, start + 1, other(rng, reference[start]))
        event = substitution if rng.random() < 0.85 else small(rng, reference, start, 3)
        start = max(start, event.end - 1)
        yield event


def plant(rng, reference, kind, circular):
    """The reference, which may have gained repeats, and the events."""
    at, count = rng.randint(3000, 4000), size(rng)
    # From a start inside a tandem copy, a circle looks like one whose ends overlap.
    choices = [other for other in LARGE if (other, kind) != ("tandem", "any start")]
    event = large(rng, reference, kind if kind in LARGE else rng.choice(choices), at)
    events = [event]
    if kind == "small":
        events = [small(rng, reference, at)]
    elif kind == "dense":
        places = [at + rng.randrange(6) for at in range(3000, 3000 + count, 12)]
        events = [Event(at, at + 1, other(rng, reference[at])) for at in places]
    elif kind == "unknown":  # a run of N of a guessed length is no event
        events = [Event(at, at + count, reference[at : at + count], "N" * rng.choice((count, 100)))]
    elif kind == "near end":
        at = rng.randint(20, 120)
        start = LENGTH - at - count if circular or rng.random() < 0.5 else at
        events = [Event(start, start + count, "")]
    elif kind == "close":
        events.append(small(rng, reference, at - rng.randint(25, 60)))
        end = max(event.end, at + len(event.letters) * (event.letters in reference))
        events.append(large(rng, reference, rng.choice(LARGE[:4]), end + rng.randint(30, 80)))
    elif kind in ("in repeat", "beside repeat"):
        unit = reference[at - 400 : at + 400] if kind == "in repeat" else reference[at - 800 : at]
        for place in 1200, 7200:
            copy = mutated(rng, rng.choice((unit, reverse(unit))), rng.choice((0, 0.01)))
            reference = reference[:place] + copy + reference[place + 800 :]
        events = [
            rng.choice(
                (small(rng, reference, at), large(rng, reference, rng.choice(LARGE[:3]), at))
            )
        ]
    elif kind == "array":
        unit = reference[at : at + size(rng, 2, 200)]
        reference = reference[:at] + unit * 8 + reference[at + 8 * len(unit) :]
        change = unit * rng.randint(1, 5)
        events = [rng.choice((Event(at, at, change), Event(at, at + len(change), "")))]
    elif kind == "divergent":
        events += divergence(rng, reference, 100, at - 10)
        return reference, events + list(divergence(rng, reference, event.end + 10, LENGTH - 100))
    last = max(6300, max(event.end for event in events) + 100) if kind == "close" else 6300
    return reference, events + [
        small(rng, reference, rng.randint(low, low + 200)) for low in (2400, last)
    ]


def apply(reference, changes):
    out, done = [], 0
    for start, end, letters in sorted(changes):
        if start < done:
            return None
        out += [reference[done:start], letters]
        done = end
    return "".join(out) + reference[done:]


def genbank(name, letters, circular):
    topology = "circular" if circular else "linear"
    lines = [
        f"LOCUS       {name} {len(letters)} bp    DNA     {topology} SYN 01-JAN-2020",
        "ORIGIN",
    ]
    lines += [f"{at + 1:>9} {letters[at : at + 60].lower()}" for at in range(0, len(letters), 60)]
    return "\n".join(lines) + "\n//\n"


def unique_stretch(rng, genome):
    """No long word occurs twice, so each event has one explanation."""
    while True:
        at = rng.randrange(len(genome) - LENGTH)
        letters = genome[at : at + LENGTH]
        words = {s[i : i + 20] for s in (letters, reverse(letters)) for i in range(LENGTH - 19)}
        if set(letters) <= set("ACGT") and len(words) == 2 * (LENGTH - 19):
            return letters


def as_sequenced(rng, query, kind, event, circular):
    if kind == "part":
        return query[rng.randint(1000, 2300) : -rng.randint(500, 2300)]
    turn = rng.randint(200, 500) if circular else 0
    if kind == "any start":
        turn = event.start + (len(event.letters) // 2 or rng.randint(15, 40))
    query = query[turn:] + query[:turn]
    return (query * 3)[: int(len(query) * rng.uniform(1, 3))] if kind == "turns" else query


def one_case(program, rng, genome, kind, folder):
    circular = rng.random() < 0.3 or kind in ("any start", "turns")
    reference, events = plant(rng, unique_stretch(rng, genome), kind, circular)
    truth = apply(reference, [event[:3] for event in events])
    query = apply(reference, [(e.start, e.end, e.shown or e.letters) for e in events])
    query = as_sequenced(rng, query, kind, events[0], circular)
    records = [genbank("ref", reference, circular)]
    if kind == "references":
        records += [genbank("relative", mutated(rng, reference, 0.03), False)]
        records += [
            genbank("piece", reference[1000:2000], False),
            genbank("alien", draw(rng, 5000), True),
        ]
        rng.shuffle(records)
    files = folder / "query.fa", folder / "reference.gb"
    files[0].write_text(f">query\n{rng.choice((query, reverse(query)))}\n")
    files[1].write_text("".join(records))
    listed = (
        f"{e.start + 1}-{e.end} becomes {e.shown or e.letters or '-'}\n" for e in sorted(events)
    )
    (folder / "events.txt").write_text("".join(listed))

    done = subprocess.run([program, "align", "-f", "vcf", *files], capture_output=True, text=True)
    rows = [line.split("\t") for line in done.stdout.splitlines() if not line.startswith("#")]
    found = [(int(row[1]) - 1, int(row[1]) - 1 + len(row[3]), row[4]) for row in rows]
    if kind == "divergent":  # changes that touch are one record
        counted = sum("SVTYPE" in row[7] for row in rows) == 1 and len(rows) > 0.75 * len(events)
    else:
        counted = len(rows) == len(events) - (kind == "unknown")
    placed = done.returncode == 0 and all(row[0] == "ref" for row in rows)
    return placed and counted and apply(reference, found) == truth


def main(program, path, seed="1", cases="570"):
    with gzip.open(path, "rt") as file:
        genome = "".join(file.read().split(">")[1].splitlines()[1:]).upper()
    kept, right = Path(tempfile.mkdtemp(prefix="events-")), defaultdict(list)
    for number in range(int(cases)):
        kind = KINDS[number % len(KINDS)]
        folder = kept / f"{number}-{kind.replace(' ', '-')}"
        folder.mkdir()
        right[kind].append(
            one_case(program, random.Random(f"{seed}/{number}"), genome, kind, folder)
        )
        if right[kind][-1]:
            shutil.rmtree(folder)
    total = sum(map(sum, right.values()))
    print(f"wrong cases are in {kept}")
    print(
        f"{total} of {cases} right:", ", ".join(f"{k} {sum(r)}/{len(r)}" for k, r in right.items())
    )
    return total < 0.99 * int(cases)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 3 <= len(sys.argv) <= 5 else __doc__)
