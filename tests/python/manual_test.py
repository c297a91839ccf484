"""The examples of docs/python.md run."""

import contextlib
import io
import re

from support import ROOT, TestCase


class Manual(TestCase):
    def test_examples(self) -> None:
        blocks = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.MULTILINE | re.DOTALL)
        self.assertGreaterEqual(len(blocks), 6)
        names: dict[str, object] = {}
        with contextlib.redirect_stdout(io.StringIO()) as output:
            for block in blocks:
                exec(block, names)
        self.assertIn("hierarchical", output.getvalue())
