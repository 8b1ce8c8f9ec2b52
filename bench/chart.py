"""Draws a chart from saved results: python3 -m bench.chart KIND CHART.svg RESULTS.json..."""

import argparse
import json
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from .similar import GRID
from .sweep import LENGTHS

Results = dict[str, Any]

BLUE, ORANGE, GREY = "#1b6ca8", "#c8571b", "#6b6b6b"
DEVICES = {"gpu": BLUE, "cpu": ORANGE}
TASKS = {"score": ("o-", "score"), "cigar": ("s--", "CIGAR")}
ALIGNERS = {"antidiag": ("o-", BLUE), "WFA2-lib": ("s--", ORANGE), "edlib": ("^:", GREY)}
SCORINGS = {"global": "affine gaps", "edit": "edit distance"}
PANEL_LENGTHS = [150, 1000, 10_000, 100_000]


def gcups_by_length(results: Results) -> Figure:
    chart = Figure(figsize=(7.5, 4.2), layout="constrained")
    axes = chart.subplots()
    for device, colour in DEVICES.items():
        for kind, (style, label) in TASKS.items():
            names = {length: f"sweep/{device}/{kind}/{length}" for length in LENGTHS}
            line = {n: results[name]["value"] for n, name in names.items() if name in results}
            if line:
                legend = f"{device.upper()}, {label}"
                axes.loglog(list(line), list(line.values()), style, color=colour, label=legend)
    if not axes.lines:
        raise SystemExit("the results hold no sweep over lengths")
    axes.set(xlabel="letters in each sequence of a pair", ylabel="GCUPS, without pruning")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter("{x:,.10g}")
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axes.yaxis.set_minor_formatter("")
    axes.grid(which="both", linewidth=0.3, alpha=0.6)
    axes.legend()
    return chart


def time_by_difference(results: Results) -> Figure:
    """Time is for each letter, so that the panels share a scale and linear time looks level."""
    chart = Figure(figsize=(8.5, 5), layout="constrained")
    panels = chart.subplots(len(SCORINGS), len(PANEL_LENGTHS), sharex=True, sharey=True)
    for row, (kind, scoring) in zip(panels, SCORINGS.items(), strict=True):
        for axes, length in zip(row, PANEL_LENGTHS, strict=True):
            percents = list(GRID[length])
            names = [f"similar/{kind}/{length}/{percent:g}" for percent in percents]
            if missing := [name for name in names if name not in results]:
                raise SystemExit(f"the results lack {missing[0]}")
            cells = [results[name]["pair_seconds"] for name in names]
            for aligner in cells[0]:
                style, colour = ALIGNERS[aligner]
                times = [cell[aligner] / length * 1e9 for cell in cells]
                axes.loglog(percents, times, style, color=colour, markersize=4, label=aligner)
            axes.set_xticks(percents, [f"{percent:g}%" for percent in percents])
            axes.yaxis.set_major_formatter("{x:,.10g}")
            axes.minorticks_off()
            axes.grid(linewidth=0.3, alpha=0.6)
            if kind == "global":
                axes.set_title(f"{length:,} letters", fontsize="medium")
        row[0].set_ylabel(f"{scoring}\nns for each letter")
    chart.supxlabel("difference between the two sequences; lower is faster", fontsize="medium")
    panels[-1][0].legend(loc="upper left")
    return chart


def main() -> None:
    charts = {"gcups": gcups_by_length, "similar": time_by_difference}
    parser = argparse.ArgumentParser(prog="python3 -m bench.chart", description=__doc__)
    parser.add_argument("kind", choices=charts)
    parser.add_argument("chart", type=Path)
    parser.add_argument("results", type=Path, nargs="+")
    arguments = parser.parse_args()
    results: Results = {}
    for path in arguments.results:
        results |= json.loads(path.read_text())
    # Text stays text, and the same figures give the same file.
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "antidiag"}):
        charts[arguments.kind](results).savefig(arguments.chart, metadata={"Date": None})


if __name__ == "__main__":
    main()
