"""Simulates a run of Work Queue, with the program that the environment variable ECHELON names.

As a script, it prints each prediction of docs/trust.md beside its recordings.
"""

import csv
import json
import os
import statistics
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNS = Path(__file__).with_name("runs.tsv")
LOOPBACK = "1GBps"  # Assumed.

Row = dict[str, str]


def rows_of(table: Path) -> list[Row]:
    with table.open(newline="") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def write_bag(run: Row, path: Path) -> None:
    flags = [f"--{key.replace('_', '-')}={run[key]}" for key in ("tasks", "seconds", "shared_mb", "own_mb")]
    path.write_bytes(subprocess.check_output([ROOT / "tools/bag-of-tasks", *flags]))


def predict(run: Row) -> float:
    """The makespan of a row of runs.tsv."""
    is_flat = run["foremen"] == "0"
    rate = LOOPBACK if run["foreman_mbps"] == "0" else f"{run['foreman_mbps']}MBps"
    platform = (f"clusters:count={1 if is_flat else run['foremen']},hosts={run['workers']},"
                f"bandwidth={rate},master_bandwidth={run['manager_mbps']}MBps")
    with tempfile.TemporaryDirectory() as folder:
        bag = Path(folder, "bag.json")
        write_bag(run, bag)
        printed = subprocess.check_output([
            os.environ["ECHELON"], "run", "--platform", platform, "--workflow", bag, "--storage", "master:blocking=yes",
            "--scheduler", "fcfs", "--mode", "flat" if is_flat else "hierarchical", "--validate", "--json"])
    return json.loads(printed)["makespan"]


def recorded(run: Row) -> float:
    return statistics.median(map(float, run["recorded"].split("/")))


def error_of(run: Row) -> float:
    return predict(run) / recorded(run) - 1


if __name__ == "__main__":
    for row in rows_of(RUNS):
        print(f"{row['name']:24}{predict(row):6.1f} s  {row['recorded']}  {error_of(row):+7.1%}")
