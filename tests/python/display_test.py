"""A browser draws a result's report inside the page of a notebook."""

import os
import sys

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

import echelon
from support import PROGRAM, ROOT, TestCase

os.environ["ECHELON_PROGRAM"] = str(PROGRAM)
sys.path.append(str(ROOT / "tests/browser"))
from browser import PATIENCE, start_chromium  # noqa: E402


class Display(TestCase):
    def test_two_reports_in_one_page(self) -> None:
        workflow = echelon.Workflow()
        workflow.add_task('"></iframe>&amp;', 4321)
        results = echelon.run("examples/heft-paper.json"), echelon.run(platform="clusters:hosts=1", workflow=workflow)
        page = self.folder / "notebook.html"
        page.write_text('<!doctype html><meta charset="utf-8">' + "".join(result._repr_html_() for result in results),
                        "utf-8")
        driver = self.enterContext(start_chromium(self.folder))
        driver.get(page.as_uri())
        for frame, text in zip(driver.find_elements(By.TAG_NAME, "iframe"), ("heft-paper.dot", "workflow.json"),
                               strict=True):
            driver.switch_to.frame(frame)
            (body,) = WebDriverWait(driver, PATIENCE,
                                    0.02).until(lambda _: driver.find_elements(By.CSS_SELECTOR, "body.drawn"))
            self.assertIn(text, body.text)
            self.assertTrue(driver.find_elements(By.CSS_SELECTOR, "svg, canvas"))
            driver.switch_to.default_content()
        self.assertEqual(driver.get_log("browser"), [])
