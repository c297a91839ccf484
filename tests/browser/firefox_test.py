"""Each kind of chart in Firefox, and a chart that it saves, through to PDF."""

import os
import shutil
import subprocess
import unittest

from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.firefox.service import Service

from browser import PageTest
from program import ROOT, SAMPLE_LOG

# Debian has no geckodriver, so tools/setup puts conda-forge's here.
GECKODRIVER = shutil.which("geckodriver") or shutil.which(ROOT / "build/geckodriver/bin/geckodriver")


@unittest.skipUnless(GECKODRIVER, "geckodriver is absent; see tools/setup")
class InFirefox(PageTest):
    @classmethod
    def start_browser(cls) -> webdriver.Firefox:
        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        for flag in ("--headless", "--width=1280", "--height=1400"):
            options.add_argument(flag)
        # It is to look up no host, and to start no processes that the tests do not need.
        for name, value in {"network.dns.disabled": True, "dom.ipc.processPrelaunch.enabled": False,
                            "browser.download.folderList": 2, "browser.download.dir": str(cls.folder),
                            "browser.download.alwaysOpenPanel": False}.items():
            options.set_preference(name, value)
        service = Service(GECKODRIVER, log_path=os.devnull, env={**os.environ, "HOME": str(cls.folder)})
        return webdriver.Firefox(service=service, options=options)

    def console(self) -> list[str]:
        """Firefox's driver has no log. A page shows an error in drawing itself, and this notes later ones."""
        return self.driver.execute_script(
            "document.documentElement.dataset.errors ||= '';"
            "window.onerror = (message) => { document.documentElement.dataset.errors += message + '\\n'; };"
            "return [...document.documentElement.dataset.errors.split('\\n').filter(Boolean),"
            "        ...[...document.querySelectorAll('main > p.warnings')].map((each) => each.textContent)];")

    def tool(self, *words: str) -> bytes:
        return subprocess.run(words, cwd=self.folder, capture_output=True, check=True).stdout

    def test_a_schedule_answers_and_goes_through_to_pdf(self) -> None:
        self.open("run", *self.fork_and_join(), "--mode", "flat")
        self.assertIn("5 tasks take 61 s", self.texts("h1")[0])

        (self.folder / "chart.svg").write_bytes(self.save("Gantt chart"))
        self.tool("rsvg-convert", "--format", "pdf", "--output", "chart.pdf", "chart.svg")
        # 18 cm are 510 points.
        self.assertRegex(self.tool("pdfinfo", "chart.pdf").decode(), r"Page size: +510(\.\d+)? x")
        self.assertLessEqual({*"abcde", "Time", "(s)", "critical", "60"},
                             set(self.tool("pdftotext", "chart.pdf", "-").decode().split()))
        pixels = self.tool("pdftoppm", "-r", "96", "chart.pdf").split(b"\n", 3)[3]
        # The first two colours go to c and d, which have the most work: 30 s and 25 s.
        of_c, of_d = (pixels.count(bytes.fromhex(colour)) for colour in ("77aadd", "ee8866"))
        self.assertAlmostEqual(of_c / of_d, 30 / 25, delta=0.2)

        self.actions().move_to_element(self.bar_name("b")).perform()
        self.assertEqual(self.tooltip()["Runs"], "36 s to 56 s")
        wheel = self.actions().key_down(Keys.CONTROL)
        wheel.scroll_from_origin(ScrollOrigin.from_element(self.bar_name("b")), 0, -500).key_up(Keys.CONTROL).perform()
        self.wait(lambda: self.ticks()[0] > 0)

    def test_the_other_charts_are_drawn(self) -> None:
        work = self.fork_and_join()
        for words, titles in (
                (("compare", *work, "--modes", "flat,sum-only"), {"Makespan", "Gantt chart", "Task graph"}),
                (("sweep", *work, "--vary", "seed=1,2", "--modes", "flat,sum-only", "--map", "seed", "--out", "map"),
                 {"Which finishes the work first", "Makespan"}),
                (("fit", SAMPLE_LOG, "--window", "0..2d", "-o", "model.json"), {"Run time, held back", "Workdays"})):
            self.open(*words)
            self.assertLessEqual(titles, set(self.texts("h3")))
            self.assertGreater(min(svg.rect["height"] for svg in self.all("figure > svg")), 50)
