"""A call beside threads, signals, crashes and Python code that fails."""

import contextlib
import ctypes
import io
import os
import random
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import echelon
from echelon._child import in_child
from support import TestCase, is_running, python

PAPER = "examples/heft-paper.json"


def descendants(pid: int) -> set[int]:
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):
            parents[int(stat.parent.name)] = int(stat.read_text().rpartition(")")[2].split()[1])
    found = {pid}
    while more := {child for child, parent in parents.items() if parent in found} - found:
        found |= more
    return found - {pid}


class Calls(TestCase):
    def pipe(self) -> Path:
        """A run waits for this workflow until something writes it."""
        os.mkfifo(self.folder / "workflow.dot")
        return self.folder / "workflow.dot"

    def start_waiting_run(self) -> tuple[object, set[int]]:
        pipe = self.pipe()
        caller = self.enterContext(python(f"""
            import echelon, signal
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                echelon.run(platform="clusters:hosts=2", workflow={str(pipe)!r})
            except KeyboardInterrupt:
                print("interrupted", echelon.run({PAPER!r}).makespan)
            """, start_new_session=True))
        self.addCleanup(caller.kill)
        # Opening returns once the run reads.
        self.enterContext(pipe.open("w"))
        return caller, descendants(caller.pid)

    def check_interrupt(self, send: Callable[[int, int], None]) -> None:
        caller, children = self.start_waiting_run()
        self.assertGreaterEqual(len(children), 2)
        send(caller.pid, signal.SIGINT)
        self.assertEqual(caller.communicate(timeout=120), ("interrupted 80.0\n", ""))
        self.wait_until(lambda: not any(map(is_running, children)))

    def test_ctrl_c_in_a_terminal(self) -> None:
        self.check_interrupt(os.killpg)

    def test_an_interrupt_of_the_interpreter_alone(self) -> None:
        self.check_interrupt(os.kill)

    def test_runs_end_with_the_interpreter(self) -> None:
        caller, children = self.start_waiting_run()
        caller.kill()
        self.wait_until(lambda: not any(map(is_running, children)))

    def test_other_threads_run_during_a_call(self) -> None:
        # The run ends only if the thread can write its workflow meanwhile.
        pipe = self.pipe()

        def write() -> None:
            with pipe.open("w") as file:
                file.write("digraph { a [size=5e9] }")

        writer = threading.Thread(target=write, daemon=True)
        writer.start()
        self.assertEqual(echelon.run(platform="clusters:hosts=1", workflow=pipe).makespan, 5)
        writer.join()

    def test_calls_from_many_threads(self) -> None:
        def makespan(cost: int) -> float:
            return echelon.run(platform="clusters:hosts=1", workflow=f"fork-join:width=2,min_cost={cost},max_cost={cost}",
                               html=False).makespan

        with ThreadPoolExecutor(4) as pool:
            self.assertEqual(list(pool.map(makespan, range(1, 13))), [4 * cost for cost in range(1, 13)])

    def test_no_descriptor_or_process_is_left(self) -> None:
        before = len(os.listdir("/proc/self/fd"))
        echelon.run(PAPER)
        self.assertRaises(echelon.InputError, echelon.run, PAPER, mode="none")
        self.assertEqual((len(os.listdir("/proc/self/fd")), descendants(os.getpid())), (before, set()))

    def test_a_caller_that_ignores_its_children(self) -> None:
        self.addCleanup(signal.signal, signal.SIGCHLD, signal.signal(signal.SIGCHLD, signal.SIG_IGN))
        self.assertEqual(echelon.run(PAPER).makespan, 80)

    def test_a_platform_that_aborts_simgrid(self) -> None:
        platform = self.folder / "twice.xml"
        platform.write_text('<platform version="4.1"><zone id="z" routing="Full"><host id="a" speed="1Gf"/>'
                            '<host id="b" speed="1Gf"/><link id="l" bandwidth="1GBps" latency="0s"/>'
                            + '<route src="a" dst="b"><link_ctn id="l"/></route>' * 2 + "</zone></platform>")
        with self.assertRaisesRegex(echelon.InputError, "twice.xml"):
            echelon.run(platform=platform, workflow="fork-join:width=2")

    def test_a_policy_that_crashes_or_exits(self) -> None:
        for end, message in ((os.abort, "crashed"), (sys.exit, "SystemExit"), (lambda: os._exit(0), "exit")):
            class Fatal(echelon.Scheduler):
                def begin(self, level: echelon.Level) -> None:
                    end()

            with self.subTest(message), self.assertRaisesRegex(echelon.InputError, message):
                echelon.run(PAPER, scheduler=Fatal)

    def test_the_log_goes_to_pythons_stream(self) -> None:
        with contextlib.redirect_stderr(io.StringIO()) as log:
            echelon.run(PAPER, log_level="debug")
        self.assertIn("n10", log.getvalue())


class Children(TestCase):
    def test_an_exception_keeps_its_traceback(self) -> None:
        def divide() -> float:
            return 1 / 0

        with self.assertRaisesRegex(echelon.SimulationError, "(?s)in divide.*ZeroDivisionError"):
            in_child(divide)

    def test_crashes_and_exits(self) -> None:
        for work, message in ((lambda: ctypes.string_at(0), "Segmentation fault"), (os.abort, "Aborted"),
                              (lambda: os._exit(3), "status 3"), (sys.exit, "SystemExit")):
            with self.subTest(message), self.assertRaisesRegex(echelon.SimulationError, message):
                in_child(work)

    def test_what_is_printed_comes_once(self) -> None:
        with python("""
                from echelon._child import in_child
                print("before", end=" ")
                in_child(lambda: print("é" * 100_000))
                """) as caller:
            self.assertEqual(caller.communicate(), (f"before {'é' * 100_000}\n", ""))

    def test_the_callers_seed_holds(self) -> None:
        random.seed(5)
        self.assertEqual(in_child(random.random), random.random())
