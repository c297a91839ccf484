"""The reports in a browser, under real pointer and key events."""

import json
import re
from xml.etree import ElementTree
from xml.sax.saxutils import escape

from selenium.webdriver import Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from selenium.webdriver.support.select import Select

from browser import PHONE_WIDTH, PageTest
from program import FAULTS, ROOT, SAMPLE_LOG

LARGE = ("--platform", "clusters:count=4,hosts=64", "--workflow")


def cores_of(row: dict[str, str]) -> list[int]:
    """Of a row of the trace."""
    ranges = [[int(end) for end in each.split("-")] for each in row["core_ids"].split()]
    return [core for ends in ranges for core in range(ends[0], ends[-1] + 1)]


class Reports(PageTest):
    def type_in_chart(self, keys, chart=".gantt"):
        self.driver.execute_script("arguments[0].focus()", self.one(f"{chart} svg"))
        self.actions().send_keys(keys).perform()

    def open_worked(self):
        self.open("run", *self.fork_and_join(), "--mode", "flat")

    def saved(self, title):
        """The texts of a chart's SVG file."""
        picture = ElementTree.fromstring(self.save(title))
        self.assertEqual(picture.tag, "{http://www.w3.org/2000/svg}svg")
        return [element.text for element in picture.iter() if element.text]

    def test_a_run_has_its_answer_its_charts_and_its_command(self):
        self.open_worked()
        # The work is 90 s, and both the longest chain and half the work are 45 s.
        self.assertEqual(self.texts("h1"), [
            "5 tasks take 61 s, 1.36 times the lower bound, with 73.8% of 2 cores busy."])
        self.assertEqual(self.texts(".y-label"),
                         ["Cores, by cluster", "Busy cores (%)", "Tasks waiting"])
        self.assertEqual(sorted(self.texts(".fold text:first-of-type")), list("abcde"))
        self.assertEqual(self.texts("#command"), [
            "echelon run --workflow work.dax --platform clusters:hosts=2 --transfer fixed:1 "
            "--mode flat --html page.html"])
        self.assertLessEqual({*"abcde", "Time (s)", "critical path"},
                             set(self.saved("Gantt chart")))

    def test_hover_wheel_and_drag(self):
        self.open_worked()
        self.actions().move_to_element(self.bar_name("b")).perform()
        tip = self.tooltip()
        self.assertEqual((tip[""], tip["Runs"], tip["Waited"], tip["Last awaited"]),
                         ("b", "36 s to 56 s", "26 s", "a core, held by d"))

        origin = ScrollOrigin.from_element(self.bar_name("b"))
        self.actions().key_down(Keys.CONTROL).scroll_from_origin(origin, 0, -500).key_up(Keys.CONTROL).perform()
        self.wait(lambda: self.ticks()[0] > 0)
        # Fourfold, about the middle of b at 46 s.
        self.assertAlmostEqual(self.ticks()[0], 34.5, delta=2)
        self.assertAlmostEqual(self.ticks()[-1], 49.75, delta=2)
        self.assertEqual(self.ticks("figure:nth-of-type(2)"), self.ticks())

        drag = self.actions().click_and_hold(self.bar_name("b"))
        drag.move_by_offset(400, 0).release().perform()
        self.wait(lambda: self.ticks()[0] < 32)

        # The wheel alone scrolls the page, though the chart could zoom out.
        zoomed = self.ticks()
        self.driver.execute_script("document.body.style.minHeight = '300vh'")
        self.actions().scroll_from_origin(ScrollOrigin.from_element(self.one(".panel")), 0, 100).perform()
        self.wait(lambda: self.driver.execute_script("return scrollY") > 0)
        self.assertEqual(self.ticks(), zoomed)

    def test_details_stay_when_a_finger_lifts(self):
        self.use_phone()
        self.open_worked()
        for target, row in ((self.bar_name("b"), "Runs"), (self.one(".series"), "Busy cores (%)")):
            self.tap(target)
            self.assertIn(row, self.tooltip())
        self.tap(self.one("h1"))
        self.assertFalse(self.one("#tooltip").is_displayed())

    def test_a_host_finds_every_job_with_a_core_there_and_no_longer_name(self):
        self.open("run", "--platform", "clusters:hosts=12,cores=8", "--workload", SAMPLE_LOG, "--window", "0..3d",
                  "--trace", "trace.csv")
        hosts = [{core // 8 for core in cores_of(row)} for row in self.rows("trace.csv")]
        self.assertTrue(any(1 in own and min(own) < 1 for own in hosts))
        search = self.one("[name=search]")
        for keys, wanted in (("c0-1", {1}), ("*", {1, 10, 11})):
            search.send_keys(keys)
            self.assertEqual(self.texts("#matches"), [f"{sum(bool(own & wanted) for own in hosts)} found"])

    def test_a_large_platform_names_the_hosts_of_wide_jobs_and_finds_none_for_an_idle_one(self):
        # One job takes 70 of 3,000 hosts, so the page has no need to name the others.
        (self.folder / "wide.swf").write_text("1 0 0 10 70\n")
        self.open("run", "--workload", "wide.swf", "--platform", "clusters:hosts=3000")
        search = self.one("[name=search]")
        for keys, found in (("c0-69", "1 found"), ("9", "0 found")):
            search.send_keys(keys)
            self.assertEqual(self.texts("#matches"), [found])

    def test_a_queue_keeps_a_brief_peak_at_any_width(self):
        # 600 jobs come a day apart to two clusters of a core. Then 42 of a second come at once, and 40 wait.
        times = [*range(0, 600 * 86400, 86400), *[600 * 86400] * 42]
        (self.folder / "peak.swf").write_text("".join(f"{job} {time} 0 1 1\n" for job, time in enumerate(times, 1)))
        self.open("run", "--workload", "peak.swf", "--platform", "clusters:count=2,hosts=1", "--transfer", "fixed:0")
        self.assertRegex(self.texts("#queue-note")[0], r"at one time is 40 jobs. The figure .* is 2[01] jobs")
        picture = ElementTree.fromstring(self.save("Queue length"))
        top = next(float(text.get("y")) for text in picture.iter() if text.text == "40")
        line = picture.find(".//*[@class='series']")[-1].get("d")
        self.assertAlmostEqual(min(map(float, re.findall(r",([\d.]+)", line))), top, delta=5)

    def test_tasks_and_rigid_jobs_wait_in_charts_of_their_own(self):
        (self.folder / "two.swf").write_text("1 0 0 10 2\n2 0 0 10 2\n")
        self.open("run", *self.fork_and_join(), "--workload", "two.swf")
        self.assertEqual(self.texts(".y-label")[2:], ["Tasks waiting", "Jobs waiting"])

    def test_the_advice_names_the_axis_to_zoom_and_tooltips_have_its_unit(self):
        self.open("run", "--platform", "clusters:hosts=9000", "--mode", "flat",
                  "--workflow", "random:tasks=9000,width=9000,min_cost=36000,max_cost=36000")
        self.assertIn("Zoom in on the cores", self.texts("#gantt-status")[0])
        self.one("[title='Zoom in on the cores']").click()
        self.assertEqual(len(self.all(".panel.tasks")), 1)
        for keys, label, runs in (("]]]]", "Time (h)", "0 h to 10 h"), ("++++++", "Time (s)", "0 s to 36,000 s")):
            self.type_in_chart(keys)
            self.actions().move_to_element_with_offset(self.one(".panel"), len(keys), 0).perform()
            self.assertEqual((self.texts(".gantt .x-axis text")[-1], self.tooltip()["Runs"]), (label, runs))

    def test_a_comparison_says_what_its_modes_mean_and_why_one_won(self):
        # By summed speed, four hosts of 1 Gflop/s look better than one of 2. The task takes 100 s there, not 50.
        self.open("compare", *self.write_dax({"only": 100}, {}), "--transfer", "fixed:0",
                  "--platform", "clusters:count=2,hosts=4/1,speed=1Gf/2Gf",
                  "--modes", "flat,hierarchical,hierarchical-eft,sum-only,no-slave-info,delegated")
        self.assertEqual(len([text for text in self.texts(".meanings dd") if "master" in text]), 6)
        self.assertIn("sum-only ends 50 s later than flat. It loses the most, 50 s, in running the tasks whose results it "
                      "needed. Its path ran in c0 (100%), on slower hosts: 1 Gflop/s on average, against 2 Gflop/s.",
                      self.texts(".reasons li"))
        self.assertLessEqual({"c0 (100%)", "c1 (100%)"}, set(self.texts("td")))
        self.type_in_chart("++" + Keys.ARROW_RIGHT)
        self.one("[name=search]").send_keys("c1-0")
        self.assertRegex(self.texts("#matches")[0], r"found \(1 in flat, .* 0 in sum-only")
        zoomed = self.ticks()
        for mode in ("sum-only", "no-slave-info"):
            self.one(f"[name={mode}]").click()
            # A tall chart repeats its axis.
            self.assertEqual(set(self.ticks()), set(zoomed))

    def test_the_keyboard_alone(self):
        self.open_worked()
        self.type_in_chart("++")
        zoomed = self.ticks()
        self.assertGreater(zoomed[0], 20)
        self.type_in_chart(Keys.ARROW_RIGHT)
        self.assertGreater(self.ticks()[0], zoomed[0])
        self.type_in_chart("0")
        self.assertEqual(self.ticks()[0], 0)
        for name in "adbe":
            self.type_in_chart("n")
            self.assertEqual(self.tooltip()[""], name)
        self.type_in_chart("/d" + Keys.ENTER)
        self.assertEqual((self.texts("#matches"), self.tooltip()[""]), (["1 found"], "d"))

    def test_backups_and_failures_show(self):
        self.open("run", *FAULTS, "--trace", "trace.csv")
        self.assertLessEqual({"backup", "killed", "failed", "host down", "host slowed"},
                             set(self.texts(".gantt .legend text")))
        rows = self.rows("trace.csv")
        for colour, count in (("#a50f26", sum(row["outcome"] == "failed" for row in rows)),
                              ("#5e3c99", sum(row["backup"] == "1" for row in rows))):
            shapes = self.one(f".panel path[fill='{colour}']").get_attribute("d")
            self.assertEqual(shapes.count("M"), count)

        listed = list(zip(*(self.texts(f"#backups td:nth-child({column})") for column in (1, 2, 3, 4))))
        attempts = {(row["task"], int(row["attempt"])): row for row in rows}
        races = [(attempts[task, number - 1], row) for (task, number), row in attempts.items() if row["backup"] == "1"]
        self.assertCountEqual([(task, first.split()[0], second.split()[0], end == "backup won")
                               for task, first, second, end in listed],
                              [(second["task"], first["host"], second["host"], second["outcome"] == "done")
                               for first, second in races])
        self.driver.execute_script("document.querySelector('#backups td button').click()")
        self.assertEqual(self.texts("#matches"), ["2 found"])
        self.assertEqual(self.tooltip()["Raced"].split(" on ")[1],
                         f"{listed[0][1].split(',')[0]}, and {listed[0][3].split()[1]}")

    def test_a_straggler_comes_before_its_backup_and_a_phone_shows_both(self):
        self.use_phone()
        self.open("run", *self.write_dax({"long": 100, "short": 10}, {}), "--platform", "clusters:hosts=2",
                  "--mode", "flat", "--speculation", "hadoop", "--dynamics", "incident:on=c0-0,at=1,speed=0.1")
        self.assertEqual(self.texts("#backups td"),
                         ["long", "c0-0 in c0, 0.00 to 160.00 s", "c0-1 in c0, 60.00 to 160.00 s", "backup won"])
        self.assertLessEqual(self.one("#backups table").rect["width"], PHONE_WIDTH)
        self.type_in_chart("n")
        self.assertEqual(self.tooltip()["Slowed to"], "10%")
        self.type_in_chart("n")
        self.assertEqual(self.tooltip()["Last awaited"], "the decision to back it up")

    def test_a_finger_reaches_every_core(self):
        self.use_phone()
        self.open("run", *self.write_dax(dict.fromkeys("abcdefgh", 10), {}), "--platform", "clusters:hosts=8")
        for title in ("Zoom in on the cores", "Show the cores below"):
            self.tap(self.one(f"[title='{title}']"))
        self.assertEqual([text for text in self.texts(".panel text") if "-" in text], ["c0-4", "c0-5", "c0-6", "c0-7"])

    def test_a_loss_of_two_large_parts_names_both(self):
        # On the slow cluster the task needs 100 s, not 50. Its host runs at half speed for 60 s, which costs 30 s more.
        self.open("compare", *self.write_dax({"only": 100}, {}), "--transfer", "fixed:0", "--modes", "flat,sum-only",
                  "--platform", "clusters:count=2,hosts=4/1,speed=1Gf/2Gf",
                  "--dynamics", "incident:on=c0-0,at=10,for=60,speed=0.5")
        self.assertIn("80 s later than flat. It loses the most, 50 s, in running the tasks whose results it needed, "
                      "and 30 s on hosts that had slowed down.", self.texts(".reasons li")[0])
        self.assertIn("the core with the least load", self.texts(".meanings dd")[1])

    def test_winners_that_tie_share_the_heading_and_noise_is_named(self):
        self.open("compare", *self.write_dax({"only": 100}, {}), "--transfer", "fixed:0", "--modes",
                  "flat,hierarchical-eft,sum-only", "--platform", "clusters:count=2,hosts=4/1,speed=1Gf/2Gf")
        self.assertIn("Why flat and hierarchical-eft are ahead", self.texts("h2"))
        self.assertEqual([text.split()[0] for text in self.texts(".reasons li")], ["sum-only"])
        self.open("compare", ROOT / "examples/arrivals.json", "--modes", "flat,hierarchical-eft", "--replications", "2")
        self.assertIn("within the noise", self.texts("h1")[0])
        self.assertIn("within the noise", self.texts(".reasons li")[0])

    def test_a_new_plan_names_the_failure_behind_it(self):
        # The fast host has b and then c. It fails under b at 40, and at 70 each goes to a slow one.
        workflow = self.write_dax({"a": 10, "b": 100, "c": 90}, {"b": "a", "c": "a"})
        self.open("run", *workflow, "--platform", "clusters:count=3,hosts=1,speed=1Gf/0.4Gf/0.25Gf",
                  "--mode", "flat", "--transfer", "fixed:1", "--dynamics", "incident:on=c0-0,at=40")
        self.assertEqual(self.texts("details[open] td:nth-child(3)"),
                         ["its job’s arrival", "input from a", "a new plan, after the failure of b"])

    def test_hostile_names_are_inert(self):
        names = ["</script><script>document.title='owned'</script>", "<!--<script>",
                 "<img src=x onerror=\"document.title='owned'\">", "{report}]]>", "__proto__"]
        quoted = [escape(name, {'"': "&quot;"}) for name in names]
        (self.folder / "<img src=x>.xml").write_text(
            '<?xml version="1.0"?><!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">'
            '<platform version="4.1"><zone id="&lt;img src=y&gt;" routing="Full">'
            '<host id="&lt;img src=z&gt;" speed="1Gf"/></zone></platform>')
        scenario = (*self.write_dax(dict.fromkeys(quoted, 10), {}), "--transfer", "fixed:0",
                    "--platform", "<img src=x>.xml")
        self.open("run", *scenario)
        for name in names:
            self.type_in_chart("n")
            self.assertEqual(self.tooltip()[""], name)
            self.assertIn("<img src=z>", self.tooltip()["Host"])
        self.assertIn("__proto__", self.saved("Task graph"))
        self.assertEqual((len(self.all("img")), len(self.all("script"))), (0, 4))
        self.assertNotEqual(self.driver.title, "owned")

        self.open("sweep", *scenario[:4], "--vary", "platform=<img src=x>.xml;clusters:hosts=2",
                  "--out", "hostile")
        self.assertIn("<img src=x>.xml", self.texts("td"))
        self.assertEqual(self.all("img"), [])

    def test_the_page_may_use_no_network(self):
        self.open_worked()
        directive = self.driver.execute_async_script(
            "document.onsecuritypolicyviolation = (e) => arguments[0](e.effectiveDirective);"
            "fetch('data:,').catch(() => {});")
        self.assertEqual(directive, "connect-src")
        self.driver.get("about:blank")
        self.assertTrue(self.driver.get_log("browser"))

    def test_a_large_run_shows_bands_until_it_is_zoomed(self):
        self.open("run", *LARGE, "epigenomics:tasks=100000")
        self.assertLess((self.folder / "page.html").stat().st_size, 10e6)
        self.assertEqual(len(self.all(".panel.bands")), 1)
        self.actions().move_to_element_with_offset(self.one(".panel"), 0, 40).perform()
        self.assertEqual(self.tooltip()["Busy"], "100% of 64 cores")
        self.type_in_chart("+++]]")
        self.assertEqual(len(self.all(".panel.tasks")), 1)
        self.type_in_chart("0")
        self.one("[name=search]").send_keys("pileup" + Keys.ENTER)
        self.assertEqual(self.tooltip()[""], "pileup")

    def test_a_huge_run_keeps_its_bands_and_its_critical_path(self):
        self.open("run", *LARGE, "epigenomics:tasks=270000")
        self.assertLess((self.folder / "page.html").stat().st_size, 1e6)
        self.assertIn("Of 270,004 attempts", self.texts("#gantt-status")[0])
        self.type_in_chart("p")
        self.assertEqual(self.tooltip()[""], "pileup")

    def test_a_comparison_of_many_jobs_splits_the_gap_and_tells_of_lost_jobs(self):
        # Under fcfs the third job waits 110 s behind the second, which waits 100 s in any case.
        (self.folder / "three.swf").write_text("".join(
            f"{job} 0 0 {time} {cores} -1 -1 {cores} {time}\n"
            for job, time, cores in ((1, 100, 2), (2, 10, 3), (3, 50, 1))))
        self.open("compare", "--workload", "three.swf", "--platform", "clusters:hosts=3", "--schedulers", "fcfs,easy")
        self.assertEqual(self.texts(".reasons li"), ["The mean job takes 36.7 s more under fcfs than under easy: "
                                                     "36.7 s more before it starts, and the same time from then on."])
        self.assertEqual(self.driver.execute_script(
            "return lossCaveat([{name: 'a', figures: {failed: [3]}}, {name: 'b', figures: {rejected: [1]}}])"),
            " But a loses 2 more jobs than b, so that is no fair win.")

    def test_modes_share_one_axis(self):
        printed = self.open("compare", "--platform", "clusters:count=2,hosts=4,speed=1Gf/4Gf",
                            "--workflow", "epigenomics:tasks=60", "--modes", "no-slave-info,flat",
                            "--replications", "3", "--json")
        modes = json.loads(printed)["modes"]
        answer = re.fullmatch(r"flat has the shortest makespan, (\S+) h; no-slave-info takes "
                              r"(\S+)% longer.*", self.texts("h1")[0])
        self.assertAlmostEqual(float(answer[1]), modes["flat"]["makespan"] / 3600, delta=0.05)
        self.assertAlmostEqual(float(answer[2]), modes["no-slave-info"]["overhead_percent"],
                               delta=0.5)
        slow, fast = (path.rect["width"] for path in self.all(".critical-path"))
        self.assertAlmostEqual(
            fast / slow, modes["flat"]["makespans"][0] / modes["no-slave-info"]["makespans"][0],
            delta=0.01)
        self.one("[name=no-slave-info]").click()
        self.assertEqual(len(self.all(".panel")), 1)

    def test_a_ranking_has_the_ratios_of_the_console(self):
        printed = self.open("compare", ROOT / "examples" / "heft-paper.json", "--schedulers", "all,optimal")
        table = "section:first-of-type .scrolls:not(details *)"
        self.assertEqual(self.texts(f"{table} th")[3:5], ["Speed-up", "Over the bound"])
        page = list(zip(*(self.texts(f"{table} td:nth-child({column})") for column in (1, 4, 5))))
        self.assertEqual(page, re.findall(r"^\d+ +(\S+) +\S+ +\S+ +(\S+) +(\S+) +\S+%$", printed, re.M))
        # In the paper HEFT takes 80, the best single processor 127, and the quickest longest chain 41.
        self.assertIn(("heft", "1.59", "+95.1%"), page)

    def test_the_default_baseline_goes_by_what_varies(self):
        study = ("sweep", *self.write_dax(dict.fromkeys("uv", 100), {}), "--platform", "clusters:hosts={n}",
                 "--vary", "n=1,2", "--modes", "flat", "--out", "one-mode")
        # The second command resumes the first one's folder.
        for words, label, changes in (((), "n=1", ["baseline", "-50.0%"]),
                                      (("--baseline", "mode=flat"), "mode=flat", ["baseline"] * 2)):
            printed = self.open(*study, *words)
            self.assertIn(f"seed by seed, from {label}.", printed)
            self.assertEqual(re.findall(r"baseline|[-+]\S+%", printed), changes)
            self.assertEqual([text.replace("−", "-") for text in self.texts("td:nth-child(5)")], changes)

    def test_headlines_tell_of_failed_points(self):
        # The first two hosts fail for good, so a platform needs a third. There the task takes 30 + 100 s.
        study = (*self.write_dax({"only": 100}, {}), "--platform", "clusters:hosts={n}", "--vary", "n=2..4",
                 "--dynamics", "incident:on=c0-0,at=0;incident:on=c0-1,at=0")
        self.open("sweep", *study, "--out", "failing", status=1)
        self.assertEqual(self.texts("h1"), [
            "Makespan is 130 s at the 2 points with a value; every run failed at 1 of 3 points."])
        printed = self.open("capacity", *study, "--goal", "makespan<=200")
        headline = ("Answer: 3 hosts (n=3), the least with which all work is done within 200 seconds; "
                    "runs failed at 1 of the 3 points tried.")
        self.assertEqual(self.texts("h1"), [headline])
        self.assertIn(headline, printed)

    def test_a_sweep_has_curves_with_intervals(self):
        printed = self.open("sweep", "--platform", "clusters:count=2,hosts={n}", "--vary", "n=1..3",
                            "--vary", "mode=flat,hierarchical", "--replications", "3", "--json",
                            "--workflow", "montage:tasks=40", "--out", "curves")
        self.assertEqual([path.get_attribute("d").count("M")
                          for path in self.all("figure:first-child .intervals")], [3, 3])
        self.type_in_chart(Keys.ARROW_RIGHT, "figure")
        first = json.loads(printed)["points"][0]["figures"]["makespan"]
        mean, interval = re.fullmatch(r"(\S+) ± (\S+) h", self.tooltip()["Makespan"]).groups()
        self.assertAlmostEqual(float(mean), first["mean"] / 3600, delta=0.05)
        self.assertAlmostEqual(float(interval), first["ci95"] / 3600, delta=0.5)
        Select(self.one("[name=Along]")).select_by_visible_text("mode")
        self.assertEqual(self.texts("figure:first-child .legend text"), ["n=1", "n=2", "n=3"])

    def test_capacity_marks_its_answer(self):
        # Six tasks of 100 s take two rounds on three hosts, and three on two.
        study = ("capacity", *self.write_dax(dict.fromkeys("uvwxyz", 100), {}),
                 "--platform", "clusters:hosts={n}", "--vary", "n=1..6")
        self.open(*study, "--goal", "makespan<=250")
        self.assertEqual(self.texts("h1"), [
            "Answer: 3 hosts (n=3), the least with which all work is done within 250 seconds."])
        self.assertEqual((len(self.all("figure:first-child :is(.rule, .ring)")),
                          self.texts("tr.answer td")[0]), (2, "3"))
        self.open(*study, "--goal", "makespan<=50", "--find", "cheapest", "--price", "1")
        self.assertIn("the nearest is 6 hosts (n=6)", self.texts("h1")[0])
        self.assertIn("Makespan against cost", self.texts("h3"))

    def test_capacity_shows_like_months_in_the_goals_unit(self):
        printed = json.loads(self.open(
            "capacity", "--platform", "clusters:hosts={n},cores=4", "--workload", SAMPLE_LOG, "--window", "..8d",
            "--vary", "n=32,128", "--goal", "p95_wait[kind=rigid]<=4h", "--months", "10", "--json"))
        self.assertEqual(self.texts("h1") + self.texts(".remarks li"), [printed["summary"], *printed["remarks"]])
        self.assertEqual(len(self.all("path.months")), len(printed["like_months"]["curve"]))
        self.assertIn("Judged (h)", self.texts("th"))
        self.assertEqual({text for text in self.texts("th") if "wait" in text},
                         {"95th-percentile wait of rigid jobs (h)"})

    def test_a_map_names_winners_and_ties(self):
        # Tasks of a minute take a third as long on one core of 3 Gflop/s, but n hosts share them.
        self.open("sweep", "--mode", "flat", "--platform", "clusters:{kind}", "--out", "map",
                  "--workflow", "random:tasks={tasks},width={tasks},min_cost=60,max_cost=60",
                  "--vary", "tasks=1,3,4", "--vary", "n=2,4", "--vary", "kind=hosts=1,speed=3Gf;hosts={n}",
                  "--map", "tasks,n", "--replications", "2")
        fast, many = "hosts=1,speed=3Gf", "hosts={n}"
        self.assertEqual(self.texts("h1"), [f"In 1 of 6 cases, {fast} is beaten on makespan, by up to 33%. "
                                            f"Clear wins: 4 for {fast} and 1 for {many}."])
        verdicts = self.texts(".cell text:first-of-type")
        self.assertEqual(verdicts[:4] + verdicts[5:], [fast] * 4 + [many])
        self.assertTrue(verdicts[4].startswith("tie: "))
        self.assertEqual(self.texts(".cell text")[1], f"3× as fast as {many}")
        cells = self.all(".cell > path:first-child")
        fills = [cell.get_attribute("fill") for cell in cells]
        self.assertEqual((len(set(fills[:4])), len(set(fills)), fills[4]), (1, 3, "white"))
        self.assertLess(cells[5].rect["y"], cells[2].rect["y"])
        self.assertEqual(cells[5].rect["x"], cells[2].rect["x"])
        self.assertEqual(self.one(".frontier").get_attribute("d").count("M"), 2)
        self.actions().move_to_element(cells[5]).perform()
        self.assertEqual(self.tooltip(), {"": "tasks=4, n=4", many: "60 s", fast: "80 s, +33.3%"})

    def test_trees_on_a_map_and_in_a_ranking(self):
        # At a second for each decision, a flat master ends 64 tasks of a second after 65 s.
        study = ("--platform", "clusters:slaves=64,latency=0,uplink_latency=0", "--vary", "tree=flat,8",
                 "--workflow", "random:tasks=64,width=64,min_cost=1,max_cost=1", "--replications", "2")
        self.open("sweep", *study, "--control", "costs:decide={d}", "--vary", "d=0,1", "--map", "d", "--out", "trees")
        self.assertEqual(self.texts(".cell text")[:3], ["tie: flat or 2 levels", "2 levels", "8 submasters"])
        size = self.driver.get_window_size()
        self.addCleanup(self.driver.set_window_size, size["width"], size["height"])
        self.driver.set_window_size(500, 800)
        self.wait(lambda: self.driver.execute_script("return document.body.scrollWidth") <= 500)
        self.open("capacity", *study, "--control", "costs:decide=1")
        self.assertEqual(self.texts("h1"), ["Answer: tree=8, the tree of least makespan."])
        self.assertRegex(self.texts(".remarks li")[0], r"^Flat is behind by a factor of [\d.]+\.$")
        self.assertEqual(self.texts("td:first-child"), ["8", "flat"])
        self.assertEqual(self.texts("td:nth-child(3)")[1], "65.0 ± 0.0")

    def test_a_merged_sweep_on_a_phone_names_no_winner_by_rejection(self):
        # Three jobs of 100 s, and later one of four cores and 1,000 s, which three cores reject.
        (self.folder / "wide.swf").write_text("1 0 0 100 1\n2 0 0 100 1\n3 0 0 100 1\n4 500 0 1000 4\n")
        self.echelon("sweep", "--workload", "wide.swf", "--platform", "clusters:hosts={n},speed={s}", "--vary", "n=3,4",
                     "--vary", "s=2Gf,500Mf,1.99Gf", "--goal", "mean_turnaround<=5m", "--out", "wide")
        self.use_phone()
        self.open("merge", "wide")
        # The mean is 325 s at 1 Gflop/s.
        self.assertEqual(self.texts("h1"), [
            "Mean turnaround ranges from 2.71 min (n=4, s=2Gf, tied with 1 other) to 10.8 min (n=4, s=500Mf); "
            "at 2 of 6 points, jobs finish within 5 minutes on average; "
            "3 points are left out for losing jobs."])
        self.assertIn("wide.swf on clusters:hosts={n},speed={s}", self.texts("header .note")[0])
        self.assertIn("Tied with it: n=4, s=1.99Gf.", self.texts(".lead")[0])
        self.assertEqual(self.texts("td:nth-child(2)"), ["500Mf", "1.99Gf", "2Gf"] * 2)
        self.assertEqual(self.texts("figure:first-child .x-axis text")[0], "500Mf")
        self.assertEqual(self.texts("td:last-child"),
                         ["missed: rejects 25% of the jobs"] * 3 + ["missed", "met: tied", "met: best"])
        self.assertEqual({text for text in self.texts("th, .y-label") if "turnaround" in text}, {"Mean turnaround (min)"})
        verdict = self.one("tr.answer td:last-child").rect
        self.assertGreater(self.one("table").rect["width"], PHONE_WIDTH)
        self.assertLessEqual(verdict["x"] + verdict["width"], PHONE_WIDTH)

    def test_deciding_points_get_room_and_zeros_stay_on_a_log_scale(self):
        # Of 40 jobs of 100 s, the last waits 100 s on 20 to 39 hosts, and not at all on more.
        (self.folder / "forty.swf").write_text("".join(f"{job} 0 0 100 1\n" for job in range(1, 41)))
        self.open("sweep", "--workload", "forty.swf", "--platform", "clusters:hosts={n}", "--out", "forty",
                  "--vary", "n=1,38..41,400", "--goal", "max_wait<=50s")
        marks = "figure:first-child .series path[transform]"
        places = [mark.rect["x"] for mark in self.all(marks)]
        self.assertEqual(len(places), 4)
        self.assertGreater(places[2] - places[1], 100)
        self.one("[name='Only near the goal']").click()
        self.assertTrue(self.one("[name='Log scale']").is_selected())
        heights = [mark.rect["y"] + mark.rect["height"] / 2 for mark in self.all(marks)]
        self.assertEqual(len(heights), 6)
        zero = self.one("figure:first-child .zero").rect
        self.assertAlmostEqual(heights[5], zero["y"] + zero["height"] / 2, delta=2)
        self.assertGreater(heights[3], heights[2] + 20)

    def test_a_fit_names_and_draws_the_part_that_is_off(self):
        (self.folder / "drift.swf").write_text("".join(
            f"{job} {job * 600} 0 {10 if job <= 300 else 500} 1\n" for job in range(1, 401)))
        self.open("fit", "drift.swf", "-o", "model.json")
        self.assertRegex(self.texts("h1")[0], "^The model is far from the log: .*run times[a-z ]* off by 100")
        self.assertEqual((self.texts("h3")[1], self.texts(".grade")[1]),
                         ("Run time, held back", "100 percentage points apart: far"))

    def test_a_fit_in_a_narrow_window(self):
        self.open("fit", SAMPLE_LOG, "-o", "model.json")
        self.assertIn("All 3,000 jobs", " ".join(self.texts(".note")))
        self.assertEqual(self.texts(".legend text"), ["log", "model"] * 8)
        size = self.driver.get_window_size()
        self.addCleanup(self.driver.set_window_size, size["width"], size["height"])
        self.driver.set_window_size(500, 800)
        self.wait(lambda: self.one("figure:last-child svg").rect["width"] < 500)
        self.assertLessEqual(self.driver.execute_script("return document.body.scrollWidth"), 500)

    def test_a_calibration_and_a_backtest(self):
        runs = sorted((ROOT / "examples/runs").iterdir())
        self.open("calibrate", *runs, "-o", "system.json")
        self.assertEqual(self.texts(".legend text"), ["exact", "left out", "regression", "fitted"])
        name = "<img src=x onerror=alert(1)>.json"
        (self.folder / name).write_bytes((ROOT / "tests/samples/runs/wfformat-1.5.json").read_bytes())
        self.open("backtest", name)
        self.assertEqual(self.texts("h1"), [
            "Simulated without the installation’s overheads, the run takes 40 s, and it really took 200 s."])
        self.assertIn(name, self.texts("td"))
        self.assertEqual(self.all("img"), [])

    def test_the_backtest_of_a_log(self):
        # Nothing starts from 1,000 s until 8,200 s, and in the replay nobody waits.
        jobs = ((0, 0, "ann"), (1000, 7200, "<img src=x onerror=alert(1)>"), (2000, 6300, "ann"))
        (self.folder / "sacct.txt").write_text("JobID|User|Submit|Start|ElapsedRaw|AllocCPUS\n" + "".join(
            f"{job}|{user}|{1704067200 + submit}|{1704067200 + submit + wait}|100|4\n"
            for job, (submit, wait, user) in enumerate(jobs, 1)))
        self.open("backtest", "--platform", "clusters:hosts=4", "--workload", "sacct.txt")
        self.assertIn("far from the log: its mean wait is 0 s where the log has 75 min", self.texts("h1")[0])
        self.assertEqual(self.texts("td")[:4], ["all", "75", "0", "-100.0%"])
        self.assertTrue(any("For 2.0 h" in cause for cause in self.texts(".causes li")))
        self.assertEqual(len(self.all("figure")), 3)
        self.assertIn(jobs[1][2], self.texts("td"))
        self.assertEqual(self.all("img"), [])

    def test_runs_in_which_nothing_takes_time(self):
        self.open("compare", *self.write_dax({"instant": 0}, {}), "--platform", "clusters:hosts=1")
        self.assertIn("the same makespan of 0 s", self.texts("h1")[0])
        (self.folder / "wide.swf").write_text("1 0 0 10 8 -1 -1 8 10 -1 1 1 1 1 1 1 -1 -1\n")
        self.open("run", "--workload", "wide.swf", "--platform", "clusters:hosts=1")
        self.assertIn("1 job could not be done", self.texts("h1")[0])
