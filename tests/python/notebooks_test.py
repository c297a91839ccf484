"""The notebooks run in Jupyter's kernel, and their checks tell right answers from wrong ones."""

import ast
import asyncio
import os
import re
import sys
from pathlib import Path
from typing import Any
from unittest import mock

from support import ROOT, TestCase

NOTEBOOKS = ROOT / "examples/notebooks"
sys.path.append(str(NOTEBOOKS))
os.environ["PYDEVD_DISABLE_FILE_VALIDATION"] = "1"  # Or else the kernel's debugger warns as it loads.
import exercises  # noqa: E402
import nbformat  # noqa: E402
from nbclient import NotebookClient  # noqa: E402

# The last line of each block is a check.
ANSWERS = {re.findall(r'check\("([\d.]+)"', block)[0]: block
           for block in re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/lessons/answers.md").read_text(), re.M | re.S)}


def shown(cells: list[Any], kind: str) -> list[str]:
    return [output.data[kind] for cell in cells for output in cell.get("outputs", []) if kind in output.get("data", {})]


class Notebooks(TestCase):
    def setUp(self) -> None:
        super().setUp()
        # The kernel is this Python, whatever the user has set up.
        kernel = self.folder / "kernels/python3"
        kernel.mkdir(parents=True)
        (kernel / "kernel.json").write_text(
            f'{{"argv": ["{sys.executable}", "-m", "ipykernel", "-f", "{{connection_file}}"], '
            '"display_name": "Python 3", "language": "python"}')
        self.enterContext(mock.patch.dict(os.environ, PYTHONDONTWRITEBYTECODE="1", JUPYTER_PATH=str(self.folder),
                                          IPYTHONDIR=str(self.folder)))

    def client(self, notebook: Any, **options: Any) -> NotebookClient:
        return NotebookClient(notebook, timeout=300, resources={"metadata": {"path": NOTEBOOKS}}, **options)

    def check_lesson(self, lesson: Path) -> None:
        notebook = nbformat.read(NOTEBOOKS / f"{lesson.stem}.ipynb", as_version=4)
        nbformat.validate(notebook)
        self.assertEqual([cell for cell in notebook.cells if cell.get("outputs") or cell.get("execution_count")], [])
        numbers = [f"{lesson.name[0]}.{item}" for item in re.findall(r"^(\d)\. ", lesson.read_text(), re.M)]
        notebook.cells += [nbformat.v4.new_code_cell(ANSWERS[number]) for number in numbers]
        asyncio.run(self.client(notebook).async_execute())
        verdicts = [text.partition(":")[0] for text in shown(notebook.cells, "text/plain") if text.startswith("Exercise")]
        self.assertEqual(verdicts, [f"Exercise {number} is {state}" for state in ("open", "right.") for number in numbers])
        self.assertTrue(any(page.startswith("<iframe") for page in shown(notebook.cells, "text/html")))
        self.assertEqual([output.text for cell in notebook.cells for output in cell.get("outputs", [])
                          if output.get("name") == "stderr" and "font cache" not in output.text], [])

    def test_each_lesson_with_its_answers(self) -> None:
        lessons = sorted((ROOT / "docs/lessons").glob("[0-9]-*.md"))
        self.assertEqual([lesson.stem for lesson in lessons],
                         sorted(notebook.stem for notebook in NOTEBOOKS.glob("*.ipynb")))
        for lesson in lessons:
            with self.subTest(lesson.name):
                self.check_lesson(lesson)

    def test_the_stop_button_ends_a_policy_that_hangs(self) -> None:
        sign = self.folder / "started"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(source) for source in (f"""
import echelon, pathlib, time
class Stuck(echelon.Scheduler):
    def begin(self, level):
        print("planning")
        pathlib.Path({str(sign)!r}).touch()
        time.sleep(600)
echelon.run("../heft-paper.json", scheduler=Stuck)
""", 'echelon.run("../heft-paper.json").makespan')])
        client = self.client(notebook, allow_errors=True)

        async def interrupt_and_finish() -> None:
            running = asyncio.create_task(client.async_execute())
            while not sign.exists() and not running.done():
                await asyncio.sleep(0.05)
            await client.km.interrupt_kernel()
            await running

        asyncio.run(interrupt_and_finish())
        self.assertEqual(notebook.cells[0].outputs[-1].ename, "KeyboardInterrupt")
        self.assertEqual(shown(notebook.cells, "text/plain"), ["80.0"])


class Checks(TestCase):
    def test_each_exercise_has_an_answer(self) -> None:
        self.assertEqual(list(ANSWERS), list(exercises.EXERCISES))

    def test_each_part_of_an_answer_can_be_wrong(self) -> None:
        def spoiled(answer: object) -> object:
            if isinstance(answer, bool):
                return not answer
            return answer * 3 if isinstance(answer, (int, float)) else answer[:-1] if isinstance(answer, list) else "other"

        for number, block in ANSWERS.items():
            answers = {keyword.arg: None if isinstance(keyword.value, ast.Name) else eval(ast.unparse(keyword.value))
                       for keyword in ast.parse(block).body[-1].value.keywords}
            for name, answer in answers.items():
                with self.subTest(number, part=name):
                    verdict = exercises.check(number, **answers | {name: spoiled(answer)})
                    self.assertFalse(verdict)
                    self.assertRegex(verdict.text, r"is not right yet\. \S")

    def test_any_anomaly_counts(self) -> None:
        self.assertTrue(exercises.check("1.5", task="N3", host="p3", seconds=16))
        # The last task can only end sooner.
        self.assertIn("ends at 79", exercises.check("1.5", task="n10", host="P2", seconds=6).text)
