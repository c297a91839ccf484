"""The page of a study of options, on a screen, on a phone and on paper."""

import base64
import json
import re

from browser import PageTest

LETTER = {"paperWidth": 8.5, "paperHeight": 11}
A4 = {"paperWidth": 8.27, "paperHeight": 11.69}


class OptionsPage(PageTest):
    def open_study(self, options: int) -> None:
        """Each week, four jobs of an hour come at once, and after growth eight. Each node runs two."""
        (self.folder / "slurm.conf").write_text("SelectType=select/cons_tres\nNodeName=n1 CPUs=2\n")
        submits = [week * 7 * 86400 for week in range(4) for _ in range(4)] + [27 * 86400 + 3600]
        (self.folder / "sacct.txt").write_text("JobID|Submit|ElapsedRaw|TimelimitRaw|AllocCPUS\n" + "".join(
            f"{job}|{1_704_067_200 + submit}|3600|60|1\n" for job, submit in enumerate(submits, 1)))
        (self.folder / "study.json").write_text(json.dumps({
            "today": {"platform": "slurm.conf", "workload": "sacct.txt", "scheduler": "easy"},
            "goals": ["max_wait<=30m"], "growth": {"grow": 2}, "months": 2, "currency": "EUR",
            "options": [{"name": f"<b>{nodes}</b> more nodes", "add_nodes": f"n1:{nodes}", "price": 9000 * nodes}
                        for nodes in range(1, options + 1)]}))
        self.open("options", "study.json")

    def test_it_has_the_sentence_the_table_and_the_chart(self) -> None:
        self.open_study(3)
        self.assertRegex(self.texts("h1")[0], "^Buy “<b>3</b> more nodes” for 27,000 EUR")
        self.assertEqual(self.texts("tbody td:nth-child(2)"),
                         ["misses", "misses after growth", "misses after growth", "recommended"])
        # On today's two cores, the last of four jobs waits an hour, and the last of eight waits three.
        self.assertEqual(self.texts("tbody tr:first-child td")[5:], ["0 of 2", "60 min", "0 of 2", "180 min"])
        self.assertEqual(self.texts("tr.answer td")[2], "27,000")
        self.assertEqual((len(self.all("table")), len(self.all("figure"))), (1, 1))
        self.assertEqual(len(self.all("figure svg > .month")), 4 * 2 * 2)

    def test_many_options_still_fit_a_sheet_and_a_phone(self) -> None:
        self.open_study(10)
        self.assertEqual(len(self.all("tbody tr")), 8)
        self.assertIn("prints 3 more", self.texts("section .note")[0])
        for paper in LETTER, A4:
            pdf = base64.b64decode(self.driver.execute_cdp_cmd("Page.printToPDF", paper)["data"])
            self.assertEqual(len(re.findall(rb"/Type\s*/Page\b", pdf)), 1)
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride",
                                    {"width": 375, "height": 700, "deviceScaleFactor": 1, "mobile": False})
        self.addCleanup(self.driver.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})
        self.assertLessEqual(self.driver.execute_script(
            "return Math.max(...[...document.querySelectorAll('td')].map((td) => td.getBoundingClientRect().right))"), 375)
