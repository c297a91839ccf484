"""Remakes the README's pictures from the program's reports. Arguments name some of them.

The map takes a minute or two, and the others a few seconds.
"""

import io
import pathlib
import subprocess
import sys
import tempfile
from typing import NamedTuple

from PIL import Image
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from browser import PATIENCE, start_chromium
from program import PROGRAM, ROOT

EXAMPLES = ROOT / "examples"


class Picture(NamedTuple):
    arguments: list
    chart: str  # A CSS selector.
    page_width: int
    has_headline: bool = False  # The page's answer takes the place of the chart's title.


PICTURES = {
    "hierarchy-map": Picture(["sweep", EXAMPLES / "studies/hierarchy-map.json", "--out", "map"], ".map", 1100),
    "purchase": Picture(["options", EXAMPLES / "centre/options.json"], "figure", 700, has_headline=True),
    "heft": Picture(["compare", EXAMPLES / "heft-paper.json", "--schedulers", "heft,optimal"], ".gantt", 700),
}

# A white margin keeps the labels off the edge where the README is dark.
TIDY_UP = """
const [chart, hasHeadline] = arguments;
const headline = document.querySelector('h1');
headline.style.fontSize = '15px';
chart.querySelector('figcaption').replaceWith(hasHeadline ? headline : chart.querySelector('h3'));
document.querySelectorAll('button, .toolbar').forEach((control) => control.remove());
chart.style.padding = '8px 16px';
"""
IS_REDRAWN = "return +arguments[0].getAttribute('width') === arguments[0].parentNode.clientWidth"


def screenshot(driver: webdriver.Remote, picture: Picture, folder: str) -> bytes:
    page = pathlib.Path(folder, "page.html")
    subprocess.run([PROGRAM, *picture.arguments, "--html", page], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                           {"width": picture.page_width, "height": 2000, "deviceScaleFactor": 2, "mobile": False})
    driver.get(page.as_uri())
    wait = WebDriverWait(driver, PATIENCE)
    wait.until(lambda _: driver.find_elements(By.CLASS_NAME, "drawn"))
    chart = driver.find_element(By.CSS_SELECTOR, picture.chart)
    driver.execute_script(TIDY_UP, chart, picture.has_headline)
    wait.until(lambda _: driver.execute_script(IS_REDRAWN, chart.find_element(By.TAG_NAME, "svg")))
    return chart.screenshot_as_png


def save_with_palette(png: bytes, path: pathlib.Path) -> None:
    """Charts have few colours, so a palette makes the file several times smaller."""
    Image.open(io.BytesIO(png)).convert("RGB").quantize(128, Image.Quantize.MAXCOVERAGE).save(path, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, start_chromium(folder) as driver:
        for name in sys.argv[1:] or PICTURES:
            save_with_palette(screenshot(driver, PICTURES[name], folder), ROOT / f"docs/images/{name}.png")
