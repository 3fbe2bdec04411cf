"""Times Switchboard beside ccmanager and bare tmux, and prints the tables of the manual."""

import argparse
import os
import platform
import signal
import subprocess
import sys
from pathlib import Path

from tests.benchmark import compared, figures, peer, wide
from tests.benchmark.failures import Failures

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
TABLES = compared.TABLES | {"wide": wide.TOURS}


def main() -> int:
    parser = argparse.ArgumentParser(prog="packaging/benchmark", description=__doc__)
    parser.add_argument("table", nargs="?", choices=TABLES, default="targets")
    parts = "; ".join(f"{table}: {' '.join(parts)}" for table, parts in TABLES.items())
    parser.add_argument("--only", nargs="+", metavar="PART", help=f"some of its parts ({parts})")
    parser.add_argument("--quick", action="store_true", help="few samples and few agents")
    parser.add_argument("--history", type=float, default=1, help="multiply the large history")
    parser.add_argument("--write", action="store_true", help="rewrite docs/performance.md's tables")
    options = parser.parse_args()
    chosen = options.only or TABLES[options.table]
    if strangers := set(chosen).difference(TABLES[options.table]):
        parser.error(f"the {options.table} table has no part {strangers.pop()}")
    if options.write and options.only:
        parser.error("--write needs the whole table")

    conditions, failures = _conditions(options.quick), Failures()
    if options.table == "wide":
        table = wide.table(chosen, failures, options.quick, options.history)
    else:
        table = compared.table(options.table, chosen, failures, options.quick)
    print(f"\n{table}\n\n{conditions}")
    if failures.parts:
        print(f"\nThe table is not whole. These parts failed: {failures.parts}", file=sys.stderr)
    elif options.write:
        figures.replace_section(PAGE, options.table, f"{table}\n\n{conditions}")
    return bool(failures.parts)


def _conditions(quick: bool) -> str:
    tmux = subprocess.check_output(["tmux", "-V"], text=True).strip()
    models = (
        line for line in Path("/proc/cpuinfo").read_text().splitlines() if "model name" in line
    )
    processor = next(models, platform.machine()).rpartition(": ")[2]
    return (
        f"{'A quick run' if quick else 'Measured'} on {os.cpu_count()} cores ({processor}), Linux,"
        f" Python {platform.python_version()}, {tmux} and ccmanager {peer.VERSION}."
        f" The load average at the start was {os.getloadavg()[0]:.1f}."
    )


signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its instances are ended too
sys.exit(main())
