"""Workflows that are built in code."""

import json
import os
import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _values
from ._errors import EchelonWarning, InputError
from ._values import Amount, Time

_NEEDS = ("cores", "memory", "gpus", "spans_hosts", "inputs", "outputs")


@dataclass
class _Task:
    runtime: float | None
    demand: dict[str, object]
    inputs: list[str]
    outputs: list[str]
    parents: dict[str, float] = field(default_factory=dict)  # With the bytes that each sends.


class Workflow:
    """A graph of tasks, for any `workflow=`. Amounts are seconds and bytes, or texts such as "5m" and "2GB"."""

    __module__ = "echelon"

    def __init__(self, name: str = "workflow") -> None:
        self.name = _values.name("a workflow", name)
        self._tasks: dict[str, _Task] = {}
        self._files: dict[str, float] = {}

    def add_task(self, name: Hashable, runtime: Time | None = None, *,
                 after: Mapping[Any, Amount] | Iterable[Hashable] = (), cores: int = 1, memory: Amount = 0, gpus: int = 0,
                 spans_hosts: bool = False, inputs: Mapping[str, Amount] | None = None,
                 outputs: Mapping[str, Amount] | None = None) -> str:
        """Adds a task, and returns its name.

        `runtime` holds at the reference speed. `after` names its parents, or maps them to the data that each sends.
        `inputs` and `outputs` map named files to their sizes; a file's writer becomes a parent of its readers.
        """
        name = _values.name("a task", name)
        if name in self._tasks:
            raise InputError(f"the workflow has a task {name!r} already")
        of_task = f"of task {name!r}"
        demand: dict[str, object] = {"coreCount": _values.count(f"the cores {of_task}", cores, 1)}
        if needed := _values.size(f"the memory {of_task}", memory):
            demand["memoryInBytes"] = needed
        if needed := _values.count(f"the GPUs {of_task}", gpus, 0):
            demand["gpuCount"] = needed
        if spans_hosts:
            demand["jobType"] = "mpi"
        read = self._sizes(f"the inputs {of_task}", inputs, {})
        written = self._sizes(f"the outputs {of_task}", outputs, read)
        task = _Task(None if runtime is None else _values.seconds(f"the run time {of_task}", runtime), demand,
                     list(read), list(written))
        if isinstance(after, str) or not isinstance(after, Iterable):
            after = [after]
        if isinstance(after, (set, frozenset)):
            after = sorted(after, key=str)
        for parent, data in after.items() if isinstance(after, Mapping) else dict.fromkeys(after, 0).items():
            task.parents[self._known(parent)] = _values.size(f"the data from {str(parent)!r} to {name!r}", data)
        self._files.update(read | written)
        self._tasks[name] = task
        return name

    def add_edge(self, parent: Hashable, child: Hashable, size: Amount = 0) -> None:
        """Makes `child` wait for `parent`, and for `size` bytes from it. The sizes of a repeated edge add up."""
        parent, child = self._known(parent), self._known(child)
        parents = self._tasks[child].parents
        parents[parent] = parents.get(parent, 0) + _values.size(f"the data from {parent!r} to {child!r}", size)

    @classmethod
    def from_networkx(cls, graph: Any, *, runtime: str | None = "runtime", size: str | None = "size",
                      name: str | None = None) -> "Workflow":
        """A directed graph's nodes become tasks.

        `runtime` names the nodes' attribute of run times, and `size` the edges' attribute of bytes; None reads none.
        Nodes may also have `cores`, `memory`, `gpus`, `spans_hosts`, `inputs` and `outputs`.
        """
        if not hasattr(graph, "is_directed") or not graph.is_directed():
            raise InputError("a workflow needs a directed graph, such as a networkx.DiGraph")
        workflow = cls(name or str(graph.name).strip() or "workflow")
        nodes, edges = list(graph.nodes(data=True)), list(graph.edges(data=True))
        _warn_if_unread("node", "runtime", runtime, [data for _, data in nodes], _NEEDS)
        _warn_if_unread("edge", "size", size, [data for *_, data in edges], ())
        for node, data in nodes:
            workflow.add_task(node, data.get(runtime), **{key: data[key] for key in _NEEDS if key in data})
        for parent, child, data in edges:
            workflow.add_edge(parent, child, data.get(size, 0))
        return workflow

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes WfFormat, which the command line reads."""
        Path(path).write_text(self._wfformat(), encoding="utf-8")

    def __len__(self) -> int:
        return len(self._tasks)

    def __repr__(self) -> str:
        return f"<Workflow {self.name!r} of {len(self)} tasks>"

    def _known(self, task: Hashable) -> str:
        if str(task) not in self._tasks:
            raise InputError(f"the workflow has no task {str(task)!r:.60}; add it first")
        return str(task)

    def _sizes(self, what: str, files: Mapping[str, Amount] | None, read: dict[str, float]) -> dict[str, float]:
        if files is not None and not isinstance(files, Mapping):
            raise InputError(f"{what} must map the names of files to their sizes")
        sizes = {_values.name("a file", file): _values.size(f"the size of {file!r}", size)
                 for file, size in (files or {}).items()}
        for file, size in sizes.items():
            if (earlier := read.get(file, self._files.get(file, size))) != size:
                raise InputError(f"{what} give {file!r} {size:g} bytes, but it has {earlier:g}")
        return sizes

    def _wfformat(self) -> str:
        if not self._tasks:
            raise InputError(f"the workflow {self.name!r} has no task")
        files = dict(self._files)
        inputs = {name: list(task.inputs) for name, task in self._tasks.items()}
        outputs = {name: list(task.outputs) for name, task in self._tasks.items()}
        writers: dict[str, list[str]] = {}
        for name, task in self._tasks.items():
            for file in task.outputs:
                writers.setdefault(file, []).append(name)
        parents = {name: dict.fromkeys([*task.parents, *(writer for file in task.inputs for writer in writers.get(file, ())
                                                         if writer != name)]) for name, task in self._tasks.items()}
        children: dict[str, list[str]] = {name: [] for name in self._tasks}
        for name, task in self._tasks.items():
            for parent in parents[name]:
                children[parent].append(name)
                if size := task.parents.get(parent):
                    # The format has data only as files.
                    file = f"{parent} to {name}"
                    while file in files:
                        file += "'"
                    files[file] = size
                    outputs[parent].append(file)
                    inputs[name].append(file)
        tasks: list[dict[str, object]] = []
        for name, task in self._tasks.items():
            tasks.append({"name": name, "id": name, "parents": list(parents[name]), "children": children[name],
                          "inputFiles": inputs[name], "outputFiles": outputs[name]})
            if task.runtime is None:
                tasks[-1]["resourceDemand"] = task.demand
        timed = [{"id": name, "runtimeInSeconds": task.runtime, **task.demand}
                 for name, task in self._tasks.items() if task.runtime is not None]
        sizes = [{"id": file, "sizeInBytes": int(size) if size.is_integer() else size} for file, size in files.items()]
        content: dict[str, object] = {"specification": {"tasks": tasks, "files": sizes}}
        if timed:
            # The schema demands a makespan and a date, which a workflow that never ran does not have.
            content["execution"] = {"makespanInSeconds": 0, "executedAt": "1970-01-01T00:00:00Z", "tasks": timed}
        return json.dumps({"name": self.name, "schemaVersion": "1.5", "workflow": content}, ensure_ascii=False) + "\n"

    def _as_setting(self, key: str, folder: str) -> str:
        if key == "platform":
            raise InputError("platform= was given a Workflow")
        return _values.saved(folder, self.name, ".json", self._wfformat())


def _warn_if_unread(part: str, keyword: str, attribute: str | None, attributes: list[dict[str, Any]],
                    known: tuple[str, ...]) -> None:
    """A graph whose data is in `weight` would otherwise run as if it had none."""
    present = {str(key) for data in attributes for key in data}.difference(known)
    if attribute is not None and present and attribute not in present:
        warnings.warn(f"no {part} has the attribute {attribute!r}, and these are not read: {', '.join(sorted(present))}; "
                      f"name one with Workflow.from_networkx(graph, {keyword}=...)", EchelonWarning, stacklevel=3)
