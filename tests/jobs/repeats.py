"""Changes sequences that are full of repeats at random, and checks `align -f vcf` on them.

usage: python3 tests/jobs/repeats.py PROGRAM [FIRST_SEED [ROUNDS]]

Such a query has no one right list of records. But its records must turn the reference into the
query, or else a warning must say that they do not. Files of wrong cases are kept.
"""

import random
import re
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from events import apply, draw, genbank, mutated, reverse, size

QUERIES = 40
RAGGED = 49  # letters at a query's ends that may be left out without a warning
OVERLAP = 20  # ends that share so many letters are a second turn
SCORINGS = "", "", "--preset edit", "--mode global", "--matrix EDNAFULL --gap-open 0"


def make_reference(rng):
    letters = draw(rng, size(rng, 200, 50_000 if rng.random() < 0.1 else 4000))
    for _ in range(rng.randrange(6)):
        at = rng.randrange(len(letters))
        unit = letters[at : at + size(rng, 1, 600)]
        poor = "".join(rng.choices(draw(rng, 2), k=len(unit)))
        added = rng.choice((unit, reverse(unit), unit * rng.randint(2, 9), poor))
        place = rng.choice((at, at, 0, rng.randrange(len(letters))))
        letters = letters[:place] + mutated(rng, added, rng.choice((0, 0, 0.02))) + letters[place:]
    return letters


def rotated(rng, letters):
    at = rng.randrange(len(letters))
    return letters[at:] + letters[:at]


def changed(rng, letters, circular):
    """Events fall anywhere, on each other too, and often at the ends or the origin."""
    for _ in range(rng.randrange(7)):
        count = size(rng, 1, len(letters) // 3)
        at = rng.randrange(len(letters)) if rng.random() < 0.8 else size(rng, 1, 100) - 1
        source = rng.randrange(len(letters))
        before, own, after = letters[:at], letters[at : at + count], letters[at + count :]
        if circular and rng.random() < 0.15:  # across the origin
            before, own, after = "", letters[-count:] + letters[:count], letters[count:-count]
        novel, copy = draw(rng, size(rng, 1, 300)), letters[source : source + count]
        choices = "", novel + own, novel, reverse(own), own * 2, copy + own, reverse(copy) + own
        new = rng.choice((*choices, mutated(rng, own, 0.1), None))
        if new is None:  # it moves
            letters = before + after[:source] + own + after[source:]
        else:
            letters = before + new + after
    return letters


def as_sequenced(rng, truth, circular):
    letters = rotated(rng, truth) if circular else truth
    if rng.random() < 0.25:
        share = rng.uniform(0.2, 3 if circular else 1)
        letters = (letters * 4)[: int(len(letters) * share)]
    return rng.choice((letters, reverse(letters)))


def rebuilt(reference, rows):
    """None if the records overlap, are not of this reference, or are not left-normalised."""
    changes, inversions = [], []
    for position, ref, alt, info in rows:
        start, end = position - 1, position - 1 + len(ref)
        if reference[start:end] != ref or (ref[-1] == alt[-1] and start > 0):
            return None
        if alt == "<INV>":
            inversions.append((position, int(info.split(";END=")[1])))
        else:
            changes.append((start, end, alt))
    letters = apply(reference, changes)
    for ends in sorted(inversions, key=lambda ends: ends[1] - ends[0]) if letters else ():
        start, end = (at + sum(len(x) - b + a for a, b, x in changes if b <= at) for at in ends)
        letters = letters[:start] + reverse(letters[start:end]) + letters[end:]
    return letters


def holds(letters, reference, query, whole, circular):
    """Whether what was rebuilt is all that the query shows. A circle's ends must meet, unless half
    of it lies between them or they overlap."""
    if whole and -OVERLAP < len(letters) - len(query) < len(reference) / 2 - RAGGED:
        twice = letters * 2
        return len(letters) == len(query) and (query in twice or reverse(query) in twice)
    letters *= 2 + len(query) // len(letters) if circular else 1
    cores = (query[at : len(query) - RAGGED + at] for at in range(RAGGED + 1))
    return any(core in letters or reverse(core) in letters for core in cores)


def call(program, options, queries, references, circular, read, folder):
    """The records of each query on each reference, and the warning."""
    form = "@{}\n{}\n+\n{}\n" if read else ">{}\n{}\n"
    files = folder / "queries.txt", folder / "references.gb"
    files[0].write_text("".join(form.format(n, s, "I" * len(s)) for n, s in queries.items()))
    files[1].write_text("".join(genbank(n, s, circular) for n, s in references.items()))
    words = program, "align", "-t", "1", "-f", "vcf", *options, *files
    done = subprocess.run(words, capture_output=True, text=True, check=True)
    rows = defaultdict(list)
    for line in re.findall("(?m)^[^#].*", done.stdout):
        name, position, _, ref, alt, _, _, info = line.split("\t")
        rows[re.match("QNAME=([^;]*)", info)[1], name].append((int(position), ref, alt, info))
    return rows, done.stderr


def one_round(program, seed, folder):
    """How many queries are rebuilt, warned of and wrong."""
    rng = random.Random(seed)
    circular, read = rng.random() < 0.6, rng.random() < 0.15
    options = rng.choice(SCORINGS).split()
    references = {f"r{number}": make_reference(rng) for number in range(rng.randint(1, 3))}
    if rng.random() < 0.3:
        references["relative"] = mutated(rng, references["r0"], 0.03)
    truths = {
        f"q{number}": changed(rng, rng.choice(list(references.values())), circular)
        for number in range(QUERIES)
    }
    queries = {name: as_sequenced(rng, truth, circular) for name, truth in truths.items()}
    rows, _ = call(program, options, queries, references, circular, read, folder)
    verdicts = Counter()
    for name, query in queries.items():
        results = [rebuilt(letters, rows[name, target]) for target, letters in references.items()]
        whole = circular and not read and len(query) == len(truths[name])
        pairs = zip(results, references.values(), strict=True)
        if all(results) and any(holds(*pair, query, whole, circular) for pair in pairs):
            verdicts["rebuilt"] += 1
            continue
        _, warning = call(program, options, {name: query}, references, circular, read, folder)
        verdict = "warned" if all(results) and "does not tell all" in warning else "wrong"
        verdicts[verdict] += 1
        if verdict == "wrong":
            kept = folder / f"{seed}-{name}"
            kept.mkdir()
            call(program, options, {name: query}, references, circular, read, kept)
            (kept / "options.txt").write_text(" ".join(options))
    return verdicts


def main(program, first="0", rounds="500"):
    folder = Path(tempfile.mkdtemp(prefix="repeats-"))
    seeds = range(int(first), int(first) + int(rounds))
    verdicts = sum((one_round(program, seed, folder) for seed in seeds), Counter())
    print(f"wrong cases are in {folder}\n{dict(verdicts)}")
    return verdicts["wrong"] > 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if 2 <= len(sys.argv) <= 4 else __doc__)
