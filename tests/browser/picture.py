"""Remakes the picture in the README."""

import subprocess
import tempfile

from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from browser import PATIENCE, start_chromium
from program import PROGRAM, ROOT

with tempfile.TemporaryDirectory() as folder, start_chromium(folder) as driver:
    subprocess.run([PROGRAM, "compare", "--platform", "clusters:count=3,hosts=6,speed=3Gf/2Gf/1Gf",
                    "--workflow", "montage:tasks=120", "--modes", "flat,no-slave-info",
                    "--html", "page.html"], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    driver.set_window_size(1200, 2000)
    driver.get(f"file://{folder}/page.html")
    WebDriverWait(driver, PATIENCE).until(lambda _: driver.find_elements(By.CLASS_NAME, "drawn"))
    driver.execute_script("document.querySelectorAll('.toolbar, button, .help')"
                          ".forEach((control) => control.remove())")
    driver.find_element(By.CLASS_NAME, "gantt").screenshot(str(ROOT / "docs/images/report.png"))
