"""Checks the answers to the lessons' exercises, where it can by running Echelon.

A check gives a hint and no solution. docs/lessons/answers.md has those.
"""

import csv
import inspect
import numbers
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import echelon

EXAMPLES = Path(__file__).resolve().parents[1]
PAPER, BATCH, STRAGGLERS = (EXAMPLES / f"{name}.json" for name in ("heft-paper", "batch", "stragglers"))
PAPER_COSTS = EXAMPLES.parent / "workflows/heft-paper-costs.csv"
CONTROL = "costs:decide=1ms,message=1ms,task=10us"
STEADY_JOBS = "mix:counts=100,runtimes=600,gap=60"

# For each part of an answer: whether it is right, and a hint in case it is not.
Parts = Iterator[tuple[bool, str]]
EXERCISES: dict[str, Callable[..., Parts]] = {}


@dataclass
class Verdict:
    is_right: bool
    text: str

    def __bool__(self) -> bool:
        return self.is_right

    def __repr__(self) -> str:
        return self.text


def check(number: str, **answers: Any) -> Verdict:
    """Judges the answers to an exercise such as "1.2". An answer that is still `...` is open."""
    if str(number) not in EXERCISES:
        raise ValueError(f"there is no exercise {number!r}; there are {', '.join(EXERCISES)}")
    judge = EXERCISES[str(number)]
    asked = list(inspect.signature(judge).parameters)
    if set(answers) - set(asked):
        return Verdict(False, f"Exercise {number} asks for {', '.join(asked)}.")
    if unanswered := [name for name in asked if answers.get(name, ...) is ...]:
        return Verdict(False, f"Exercise {number} is open: give {', '.join(unanswered)}.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", echelon.EchelonWarning)
            hints = [hint for is_right, hint in judge(**answers) if not is_right]
    except echelon.InputError as error:
        hints = [str(error)]
    return Verdict(not hints, f"Exercise {number} is not right yet. " + " ".join(hints)
                   if hints else f"Exercise {number} is right.")


def exercise(number: str) -> Callable[[Callable[..., Parts]], None]:
    return lambda judge: EXERCISES.update({number: judge})


def near(answer: Any, truth: float, share: float = 0.01) -> bool:
    return isinstance(answer, numbers.Real) and abs(answer - truth) <= share * truth


def words(answer: Any) -> list[str]:
    """A list of names, or a text of them, in small letters."""
    items = answer if isinstance(answer, (list, tuple, set)) else str(answer).replace(",", " ").split()
    return [str(item).strip().lower() for item in items]


def same(answer: Any, truth: Any) -> bool:
    return sorted(words(answer)) == sorted(words(truth))


def run(scenario: Path | None = None, **keywords: Any) -> echelon.Result:
    return echelon.run(scenario, html=False, **keywords)


def paper_costs() -> dict[str, dict[str, float]]:
    with PAPER_COSTS.open(newline="") as file:
        return {row.pop("task"): {host: float(cell) for host, cell in row.items()} for row in csv.DictReader(file)}


@exercise("1.1")
def rank_and_finishes(rank: float, finishes: list[float]) -> Parts:
    (task,) = echelon.explain(PAPER, task="n2")["tasks"]
    yield (near(rank, task["notes"]["upward rank"], 0.002),
           "The rank is n2's mean time, plus the most of a transfer and a child's rank.")
    truth = [candidate["finish"] for candidate in task["choices"][0]["candidates"]]
    yield (isinstance(finishes, (list, tuple)) and list(finishes) == truth,
           "Give the finishes on P1, P2 and P3 as a list. n1, n3 and n4 are placed before n2.")


@exercise("1.2")
def critical_path(critical: list[str], seconds_lost_on_n1: float) -> Parts:
    tasks = echelon.explain(PAPER, scheduler="cpop")["tasks"]
    yield (same(critical, [task["task"] for task in tasks if task["notes"]["on the critical path"]]),
           "The critical tasks have the highest sum of the two ranks.")
    n1 = paper_costs()["n1"]
    yield (near(seconds_lost_on_n1, n1[tasks[0]["choices"][0]["target"]] - min(n1.values())),
           "Set n1's time on the critical path's processor against its shortest.")


@exercise("1.3")
def processors_used(with_free_transfers: int, with_slow_transfers: int) -> Parts:
    for answer, transfer in ((with_free_transfers, "fixed:0"), (with_slow_transfers, "fixed:50")):
        yield answer == run(PAPER, transfer=transfer).trace.host.nunique(), f"Count the hosts in the trace under {transfer}."


@exercise("1.4")
def chain_of_the_bound(chain: list[str]) -> Parts:
    tasks, costs = words(chain), paper_costs()
    graph = (EXAMPLES.parent / "workflows/heft-paper.dot").read_text()
    is_chain = set(tasks) <= set(costs) and all(f" {a} -> {b} " in graph for a, b in zip(tasks, tasks[1:]))
    yield is_chain, "Each task of a chain is a child of the one before."
    if is_chain:
        yield (sum(min(costs[task].values()) for task in tasks) == run(PAPER).lower_bound,
               "Take each task at its shortest time, and leave the transfers out.")


@exercise("1.5")
def anomaly(task: str, host: str, seconds: float) -> Parts:
    costs = paper_costs()
    task, host = str(task).lower(), str(host).upper()
    is_quicker = isinstance(seconds, numbers.Real) and 0 <= seconds < costs.get(task, {}).get(host, 0)
    yield is_quicker, "Name a task and a processor, and a time below the table's."
    if is_quicker:
        costs[task][host] = seconds
        makespan = run(PAPER, costs=costs).makespan
        yield (makespan > run(PAPER).makespan,
               f"HEFT then ends at {makespan:g}. Try a change that makes a later task choose otherwise.")


@exercise("1.6")
def own_scheduler(scheduler: type) -> Parts:
    is_own = isinstance(scheduler, type)
    yield is_own, "Give a class of your own."
    if is_own:
        makespan = run(PAPER, scheduler=scheduler, validate=True).makespan
        yield (makespan < run(PAPER).makespan,
               f"It ends at {makespan:g}. See where the best schedule first differs from HEFT's.")


@exercise("2.1")
def flat_makespan(seconds: float) -> Parts:
    truth = run(platform="clusters:slaves=4096", workflow="random:tasks=16384,width=16384,min_cost=0.5,max_cost=1.5",
                control=CONTROL, mode="flat", trace=False).makespan
    yield (near(seconds, truth, 0.1),
           "Within 10% will do. How many tasks are there, and how long does the master take for each?")


@exercise("2.2")
def rows_moved(rows: int) -> Parts:
    yield rows == 1, "Only the ratio of task length to price counts. By what factor does the length grow from row to row?"


@exercise("2.3")
def column_left(column: str) -> Parts:
    hierarchical = echelon.compare(platform="clusters:count=4,hosts=8", workflow="epigenomics:tasks=200", replications=5,
                                   modes="flat,hierarchical", placement="earliest-finish", split=True,
                                   html=False)["modes"]["hierarchical"]
    parts = {part: hierarchical["overhead_split"][f"{part}_percent"] for part in ("knowledge", "placement", "control")}
    yield (same(column, max(parts, key=parts.__getitem__)),
           "Name knowledge, placement or control. Which do the two modes still differ in?")


@exercise("2.4")
def gain_on_montage(gain_of_a_tree: str) -> Parts:
    def gain(shape: str) -> float:
        return -echelon.compare(platform="clusters:slaves=256,count=16", workflow=f"{shape},min_cost=0.05,max_cost=0.15",
                                html=False,
                                control=CONTROL, modes="flat,delegated")["modes"]["delegated"]["overhead_percent"]

    truth = "larger" if gain("montage:tasks=1024") > gain("random:tasks=1024,width=1024") else "smaller"
    yield same(gain_of_a_tree, truth), "Say larger or smaller. Compare the lower bounds of the two workflows."


@exercise("3.1")
def regular_wait(mean_wait: float) -> Parts:
    truth = run(platform="clusters:hosts=1", workload="mix:counts=200,runtimes=60,gap=50", mode="flat").jobs["mean_wait"]
    yield near(mean_wait, truth, 0.001), "The first of the 200 jobs does not wait. How much longer does each next one?"


@exercise("3.2")
def littles_law(jobs_per_second: float, queue_length: float) -> Parts:
    result = run(BATCH, mode="flat")
    yield (near(jobs_per_second, result.jobs["completed"] / result.makespan),
           "The rate is the jobs over the makespan, within 1%.")
    yield near(queue_length, result.jobs["mean_queue_length"]), "The queue's length is the rate times the mean wait."


@exercise("3.3")
def longest_wait(cores: str, conservative_lowers_its_mean: bool) -> Parts:
    easy, conservative = (run(BATCH, mode="flat", scheduler=name).to_frame("by_size").set_index("name").mean_wait
                          for name in ("easy", "conservative"))
    yield same(cores, easy.idxmax()), f"Name one of {', '.join(easy.index)}."
    yield (conservative_lowers_its_mean == (conservative < easy)[easy.idxmax()],
           "Say True or False, by that size's mean wait.")


@exercise("3.4")
def indifferent_policy(policy: str) -> Parts:
    exact, guessed = (echelon.compare(BATCH, mode="flat", schedulers="all", dynamics=dynamics,
                                      html=False).to_frame()["jobs.mean_wait"]
                      for dynamics in (None, "estimates:error=3"))
    yield (same(policy, [name for name in exact.index if exact[name] == guessed[name]]),
           "Which policy never asks when a job will end?")


@exercise("3.5")
def enough_hosts(hosts_in_each_cluster: int) -> Parts:
    found = echelon.capacity(BATCH, platform="clusters:count=2,hosts={n},cores=8", mode="flat", vary={"n": "8..64"},
                             goals="p95_wait<=1h", html=False)
    yield hosts_in_each_cluster == found["answer"]["n"], "Keep the two clusters, and vary their hosts."


@exercise("4.1")
def without_backups(seconds: float) -> Parts:
    yield near(seconds, run(STRAGGLERS).makespan, 0.15), "Within 15% will do. How long does a reduce take on the slow host?"


@exercise("4.2")
def backups_stop_winning(speed: float) -> Parts:
    won = {tried: run(STRAGGLERS, speculation="late", dynamics=f"incident:on=c0-3,at=0,speed={tried}").backups_won
           for tried in (0.5, 0.9)}
    yield speed in [tried for tried, count in won.items() if count == 0], "Give 0.5 or 0.9, by backups_won."


@exercise("4.3")
def gain_with_half_slow(percent_saved: float) -> Parts:
    without, late = (run(STRAGGLERS, dynamics="slow:share=0.5", speculation=name).makespan for name in ("none", "late"))
    yield (isinstance(percent_saved, numbers.Real) and abs(percent_saved - 100 * (1 - late / without)) <= 1,
           "By what percentage does late cut the makespan? Within one point will do.")


@exercise("4.4")
def patience(seconds_lost: float, backups_saved: int) -> Parts:
    eager, patient = (run(STRAGGLERS, speculation=f"late:after={seconds}") for seconds in (10, 300))
    yield near(seconds_lost, patient.makespan - eager.makespan, 0.02), "Take the difference of the two makespans."
    yield backups_saved == eager.backups_started - patient.backups_started, "Take the difference in backups_started."


@exercise("4.5")
def winning_backup(task: str) -> Parts:
    trace = run(STRAGGLERS, speculation="late").trace
    yield (any(same(task, name) for name in trace.query("backup == 1 and outcome == 'done'").task),
           "Look for a row of the trace that is a backup, and is done.")


@exercise("5.1")
def late_news(after_150: float, after_600: float) -> Parts:
    for answer, period in ((after_150, 150), (after_600, 600)):
        truth = run(platform="clusters:count=2,hosts=2", workflow="fork-join:width=12,min_cost=100,max_cost=100",
                    dynamics="incident:on=c1,at=50,speed=0.25", refresh=f"period={period}").makespan
        yield near(answer, truth), f"Which tasks has c1 started by {period} s? Those stay there."


@exercise("5.2")
def polled_wait(mean_wait: float) -> Parts:
    truth = run(platform="clusters:hosts=512", workload=STEADY_JOBS, mode="flat", information="polling").jobs["mean_wait"]
    yield near(mean_wait, truth, 0.1), "Within 10% will do. A job arrives during one round, and is seen in the next."


@exercise("5.3")
def hierarchy_of_information(polling: str, directory: str) -> Parts:
    for answer, service in ((polling, "polling"), (directory, "directory")):
        flat, tree = (run(platform="clusters:count=16,hosts=16", workload=STEADY_JOBS, mode=mode,
                          information=service).jobs["mean_wait"]
                      for mode in ("flat", "hierarchical"))
        yield (same(answer, "rises" if tree > flat else "falls"),
               f"Say whether the wait under {service} rises or falls. Both levels must collect.")


@exercise("5.4")
def hosts_for_a_second(hosts: int) -> Parts:
    yield near(hosts, 1 / 0.001), "A round asks one host after the other."
