"""Timings and how they are printed."""

import os
import statistics
import time
from collections.abc import Callable
from typing import NamedTuple


class Row(NamedTuple):
    case: str
    reference: str
    ours: str
    result: str
    required: str
    holds: bool


def seconds(work: Callable[[], object]) -> float:
    os.sync()  # or this work would wait for the disk to take what the last one wrote
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def spread(timings: list[float]) -> str:
    digits = 1 if statistics.median(timings) > 5 else 2
    low, middle, high = min(timings), statistics.median(timings), max(timings)
    return f"{middle:.{digits}f} s ({low:.{digits}f}-{high:.{digits}f})"


def faster(case: str, reference: list[float], ours: list[float], at_least: float) -> Row:
    ratio = statistics.median(reference) / statistics.median(ours)
    result, required = f"{ratio:.1f}x as fast", f"{at_least}x"
    return Row(case, spread(reference), spread(ours), result, required, ratio >= at_least)


def costs(case: str, reference: list[float], ours: list[float], at_most: float | None) -> Row:
    """The median of each round's own ratio."""
    ratio = statistics.median(one / other for one, other in zip(ours, reference, strict=True))
    row = Row(case, spread(reference), spread(ours), f"{ratio:.2f}x the time", "", True)
    return row._replace(required=f"at most {at_most}x", holds=ratio <= at_most) if at_most else row


def line(row: Row) -> str:
    verdict = ("yes" if row.holds else "NO") if row.required else ""
    return "| " + " | ".join([*row[:-1], verdict]) + " |"
