"""Holds predictions to the makespans of a real Work Queue (docs/trust.md)."""

import json
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from prediction import ROOT, RUNS, error_of, rows_of, write_bag

TOLERANCE = 0.1
CORPUS = ROOT.parent / "shared/corpus/recorded/work-queue.tsv"

# The manual explains each of these.
TOO_SHORT = {"two-levels", "short-tasks-foremen"}
TOO_LONG = {"long-task-last"}


class OurRecordings(unittest.TestCase):
    runs = {run["name"]: run for run in rows_of(RUNS)}

    def test_predictions_are_within_a_tenth(self) -> None:
        names = self.runs.keys() - TOO_SHORT - TOO_LONG
        self.assertEqual(len(names), 13)
        for name in names:
            with self.subTest(name):
                self.assertLessEqual(abs(error_of(self.runs[name])), TOLERANCE)

    def test_the_stated_misses_are_still_misses(self) -> None:
        for name in TOO_SHORT:
            self.assertLess(error_of(self.runs[name]), -TOLERANCE, name)
        for name in TOO_LONG:
            self.assertGreater(error_of(self.runs[name]), TOLERANCE, name)

    def test_the_order_of_tasks_explains_the_long_prediction(self) -> None:
        run = self.runs["long-task-last"]
        last_first = "/".join(reversed(run["seconds"].split("/")))
        self.assertLessEqual(abs(error_of(run | {"seconds": last_first})), TOLERANCE)


@unittest.skipUnless(CORPUS.exists(), "the corpus is absent")
class CorpusRecordings(unittest.TestCase):
    def test_predictions_are_within_a_tenth(self) -> None:
        rows = rows_of(CORPUS)
        self.assertTrue(rows)
        for row in rows:
            # That table counts all workers, which the foremen share evenly.
            workers = int(row["workers"]) // max(int(row["foremen"]), 1)
            run = row | {"workers": str(workers), "foreman_mbps": "0", "shared_mb": row["input_mb"], "own_mb": "0",
                         "recorded": row["makespan"]}
            with self.subTest(row):
                self.assertLessEqual(abs(error_of(run)), TOLERANCE)


def can_record() -> bool:
    probe = ["unshare", "--map-root-user", "--net", "/usr/bin/python3", "-c", "import work_queue"]
    return all(map(shutil.which, ["work_queue_worker", "ip"])) and subprocess.run(probe, capture_output=True).returncode == 0


@unittest.skipUnless(can_record(), "Work Queue is absent, or namespaces are forbidden")
class Recorder(unittest.TestCase):
    def test_the_manager_sends_a_foreman_a_shared_input_once_at_its_rate(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            bag = Path(folder, "bag.json")
            write_bag({"tasks": "4", "seconds": "0.5", "shared_mb": "6", "own_mb": "1"}, bag)
            result = json.loads(subprocess.check_output(
                [ROOT / "tools/record-work-queue", bag, "--foremen=1", "--workers=2", "--manager-mbps=5"]))
        self.assertEqual(result["manager_bytes_sent"], 6e6 + 4 * 1e6)
        self.assertEqual(result["tasks_by_child"], [4])
        self.assertGreaterEqual(result["makespan"], 10 / 5 + 0.5)


if __name__ == "__main__":
    unittest.main()
