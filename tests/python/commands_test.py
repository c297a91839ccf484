"""The functions give what the command line gives."""

import echelon
from support import TestCase, printed, program

SMALL = {"platform": "clusters:count=2,hosts=4", "workflow": "montage:tasks=100"}
SMALL_FLAGS = [f"--{key}={value}" for key, value in SMALL.items()]


class SameFigures(TestCase):
    def test_run(self) -> None:
        result = echelon.run(**SMALL, mode="flat")
        self.assertEqual(result.to_dict(), printed("run", *SMALL_FLAGS, "--mode", "flat"))
        self.assertEqual(f"{result}\n", program("run", *SMALL_FLAGS, "--mode", "flat").stdout)

    def test_the_heft_paper(self) -> None:
        self.assertEqual(echelon.run("examples/heft-paper.json").makespan, 80)

    def test_bad_input(self) -> None:
        with self.assertRaisesRegex(echelon.InputError, "did you mean 'flat'"):
            echelon.run(**SMALL, mode="falt")
