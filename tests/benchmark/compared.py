"""The tables whose rows have targets, and the parts that measure each."""

import sys
from collections.abc import Iterable

from tests.benchmark import checkouts, desktop, figures, headline, hosts, record
from tests.benchmark.failures import Failures
from tests.benchmark.rounds import FULL, QUICK, in_turn

TABLES = {
    "targets": {"pair": headline.pair, "alone": headline.alone, "crowd": headline.crowd},
    "record": {
        "transcript": lambda e: record.taking_in(200 if e is FULL else 40, e.samples),
        "history": lambda e: record.large_history(
            1_000_000 if e is FULL else 50_000, e.samples, in_turn
        ),
    },
    "git": {
        "small": lambda e: checkouts.worktrees(100, e.samples),
        "large": lambda e: checkouts.worktrees(50_000 if e is FULL else 5_000, 4),
        "checkpoints": lambda e: checkouts.checkpoints(50_000 if e is FULL else 5_000, 8),
    },
    "hosts": {"hosts": lambda effort: hosts.rows(effort, in_turn)},
    "tray": {"tray": lambda effort: desktop.tray(effort._replace(idle_seconds=10))},
}


def table(name: str, parts: Iterable[str], failures: Failures, quick: bool) -> str:
    rows = []
    for part in parts:
        with failures.of(part):
            for row in TABLES[name][part](QUICK if quick else FULL):
                rows.append(row.cells())
                print(*filter(None, rows[-1]), sep="  ", file=sys.stderr)
    return figures.table(figures.HEADINGS, rows)
