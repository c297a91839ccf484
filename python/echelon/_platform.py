"""Platforms that are built in code. They become SimGrid's XML."""

import os
import warnings
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from . import _values
from ._errors import EchelonWarning, InputError
from ._values import Amount, Time

_OF_HOSTS = ("speed", "cores", "memory", "gpus", "properties")
_MOST_HOSTS = 100_000_000


@dataclass(frozen=True)
class _Link:
    bandwidth: float
    latency: float

    @classmethod
    def of(cls, owner: str, bandwidth: object, latency: object) -> "_Link":
        return cls(_values.bandwidth(f"the bandwidth of {owner}", bandwidth),
                   _values.seconds(f"the latency of {owner}", latency))

    def add_to(self, zone: Element, name: str, **attributes: str) -> None:
        SubElement(zone, "link", attributes, id=name, bandwidth=f"{self.bandwidth!r}Bps", latency=f"{self.latency!r}s")


@dataclass(frozen=True)
class _Host:
    speed: float
    cores: int
    properties: dict[str, str]

    @classmethod
    def of(cls, owner: str, speed: object, cores: object = 1, memory: object = None, gpus: object = 0,
           properties: Mapping[str, object] | None = None) -> "_Host":
        if properties is not None and not isinstance(properties, Mapping):
            raise InputError(f"the properties of {owner} must be a dictionary")
        stated = {_values.name("a property", key): str(value) for key, value in (properties or {}).items()}
        if memory is not None:
            stated["memory"] = f"{_values.size(f'the memory of {owner}', memory):.0f}B"
        if count := _values.count(f"the GPUs of {owner}", gpus, 0):
            stated["gpus"] = str(count)
        return cls(_values.speed(f"the speed of {owner}", speed), _values.count(f"the cores of {owner}", cores, 1), stated)

    def add_to(self, zone: Element, name: str, tag: str = "host", **attributes: str) -> None:
        element = SubElement(zone, tag, attributes, id=name, speed=f"{self.speed!r}f", core=str(self.cores))
        for key, value in self.properties.items():
            SubElement(element, "prop", id=key, value=value)


class Cluster:
    """Slaves on one switch, under one submaster. Group.add_cluster() makes one."""

    def __init__(self, name: str, count: int, host: _Host, link: _Link, uplink: _Link) -> None:
        self.name = name
        self._count, self._host, self._link, self._uplink = count, host, link, uplink
        self._others: dict[str, tuple[_Host, _Link]] = {}

    def add_host(self, name: str, speed: Amount = "1Gf", *, cores: int = 1, memory: Amount | None = None, gpus: int = 0,
                 bandwidth: Amount | None = None, latency: Time | None = None,
                 properties: Mapping[str, object] | None = None) -> None:
        """Adds a host of its own kind. Its link is the cluster's, unless it is given."""
        name = _values.name("a host", name)
        if name in self._others:
            raise InputError(f"the cluster {self.name!r} has a host {name!r} already")
        owner = f"host {name!r}"
        link = _Link.of(owner, self._link.bandwidth if bandwidth is None else bandwidth,
                        self._link.latency if latency is None else latency)
        self._others[name] = _Host.of(owner, speed, cores, memory, gpus, properties), link

    def _hosts(self) -> Iterator[tuple[str, tuple[_Host, _Link]]]:
        for number in range(self._count):
            yield f"{self.name}-{number}", (self._host, self._link)
        yield from self._others.items()

    def _add_to(self, parent: Element) -> None:
        if not self._count and not self._others:
            raise InputError(f"the cluster {self.name!r} has no host")
        if not self._others:
            self._host.add_to(parent, self.name, "cluster", prefix=f"{self.name}-", suffix="",
                              radical=f"0-{self._count - 1}",
                              bw=f"{self._link.bandwidth!r}Bps", lat=f"{self._link.latency!r}s",
                              router_id=f"{self.name}-router")
            return
        zone = SubElement(parent, "zone", id=self.name, routing="Cluster")
        for name, (host, link) in self._hosts():
            host.add_to(zone, name)
            link.add_to(zone, name, sharing_policy="SPLITDUPLEX")
            SubElement(zone, "host_link", id=name, up=f"{name}_UP", down=f"{name}_DOWN")
        SubElement(zone, "router", id=f"{self.name}-router")


class Group:
    """Clusters and further groups under one submaster. Each has an uplink to the group's switch."""

    def __init__(self, name: str, uplink: _Link) -> None:
        self.name = name
        self._uplink = uplink
        self._parts: list[Cluster | Group] = []

    def add_cluster(self, name: str, hosts: int = 0, speed: Amount = "1Gf", *, cores: int = 1, memory: Amount | None = None,
                    gpus: int = 0, bandwidth: Amount = "125MBps", latency: Time = "50us",
                    uplink_bandwidth: Amount = "1.25GBps", uplink_latency: Time = "500us",
                    properties: Mapping[str, object] | None = None) -> Cluster:
        """Adds `hosts` equal slaves, named NAME-0 and so on. The keywords and defaults are those of `clusters:`."""
        name = _values.name("a cluster", name)
        owner = f"cluster {name!r}"
        if (count := _values.count(f"the hosts of {owner}", hosts, 0)) > _MOST_HOSTS:
            raise InputError(f"{owner} has more than the limit of {_MOST_HOSTS:,} hosts")
        cluster = Cluster(name, count, _Host.of(owner, speed, cores, memory, gpus, properties),
                          _Link.of(owner, bandwidth, latency),
                          _Link.of(f"the uplink of {owner}", uplink_bandwidth, uplink_latency))
        self._add(cluster)
        return cluster

    def add_group(self, name: str, *, uplink_bandwidth: Amount = "1.25GBps", uplink_latency: Time = "500us") -> "Group":
        name = _values.name("a group", name)
        group = Group(name, _Link.of(f"the uplink of group {name!r}", uplink_bandwidth, uplink_latency))
        self._add(group)
        return group

    def _add(self, part: "Cluster | Group") -> None:
        self._parts.append(part)

    def _add_to(self, parent: Element) -> None:
        if not self._parts:
            raise InputError(f"{self.name!r} has no cluster")
        zone = SubElement(parent, "zone", id=self.name, routing="Floyd")
        for part in self._parts:
            part._add_to(zone)
        hub, router = f"{self.name}-hub", f"{self.name}-router"
        SubElement(SubElement(zone, "zone", id=hub, routing="Full"), "router", id=router)
        for part in self._parts:
            part._uplink.add_to(zone, f"{part.name}-uplink")
        for part in self._parts:
            route = SubElement(zone, "zoneRoute", src=part.name, dst=hub, gw_src=f"{part.name}-router", gw_dst=router)
            SubElement(route, "link_ctn", id=f"{part.name}-uplink")


class Platform(Group):
    """A tree of clusters under the master, for any `platform=`.

    Amounts are flop/s, bytes, bytes/s and seconds, or texts such as "2Gf", "64GB", "1Gbps" and "50us".
    """

    __module__ = "echelon"

    def __init__(self, name: str = "platform") -> None:
        super().__init__(_values.name("a platform", name), _Link(0, 0))
        self._network: Element | None = None

    @classmethod
    def from_networkx(cls, graph: Any, *, name: str | None = None, bandwidth: Amount = "125MBps",
                      latency: Time = "50us") -> "Platform":
        """An undirected graph of any shape becomes the network, and data takes the way of the fewest links.

        A node with a `speed` is a host, and may have `cores`, `memory`, `gpus` and `properties`. Any other is a switch.
        Nodes with the same `cluster` form one; without any, all do. An edge is a link that both directions share, with
        its `bandwidth` and `latency` or else those given here.
        """
        if not hasattr(graph, "is_directed") or graph.is_directed() or graph.is_multigraph():
            raise InputError("a platform needs an undirected graph without parallel edges, such as a networkx.Graph")
        platform = cls(name or str(graph.name).strip() or "platform")
        platform._network = _Network(graph, platform.name, _Link.of("a link", bandwidth, latency)).zone
        return platform

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes SimGrid's XML, which the command line reads."""
        Path(path).write_text(self._xml(), encoding="utf-8")

    def __repr__(self) -> str:
        return f"<Platform {self.name!r}>"

    def _add(self, part: Cluster | Group) -> None:
        if self._network is not None:
            raise InputError("a platform from a graph takes no further parts; add them to the graph")
        super()._add(part)

    def _xml(self) -> str:
        root = Element("platform", version="4.1")
        if self._network is None:
            self._add_to(root)
        else:
            root.append(self._network)
        ElementTree.indent(root)
        return ('<?xml version="1.0"?>\n<!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">\n'
                f'{ElementTree.tostring(root, encoding="unicode")}\n')

    def _as_setting(self, key: str, folder: str) -> str:
        if key == "workflow":
            raise InputError("workflow= was given a Platform")
        return _values.saved(folder, self.name, ".xml", self._xml())


class _Network:
    """A graph as zones: one for each cluster, and one for each switch outside them."""

    def __init__(self, graph: Any, name: str, usual: _Link) -> None:
        import networkx
        self._graph, self._usual = graph, usual
        self._names = {node: _values.name("a node", node) for node in graph}
        if len(set(self._names.values())) < len(graph):
            raise InputError("two nodes have the same name, as 1 and '1' do")
        self._check_attributes()
        if not networkx.is_connected(graph):
            raise InputError("the graph is not connected, so some hosts have no route")
        self._zones = self._zone_names(name)
        members, edges = defaultdict(list), defaultdict(list)
        for node in graph:
            members[self._zones[node]].append(node)
        for a, b in graph.edges:
            if a != b:
                edges[self._zones[a] if self._zones[a] == self._zones[b] else None].append((a, b))
        self.zone = Element("zone", id=name, routing="Floyd")
        for zone, nodes in members.items():
            if not networkx.is_connected(graph.subgraph(nodes)):
                raise InputError(f"the nodes of cluster {zone!r} are joined only through others; "
                                 "give its switches the same 'cluster'")
            self._add_cluster(zone, nodes, edges[zone])
        self._join_zones(edges[None])

    def _check_attributes(self) -> None:
        nodes = self._graph.nodes(data=True)
        if not any("speed" in data for _, data in nodes):
            raise InputError("no node has the attribute 'speed', so the platform has no host")
        for node, data in nodes:
            if "speed" not in data and (stated := [key for key in _OF_HOSTS if key in data]):
                raise InputError(f"the node {node!r} has {stated[0]!r} but no 'speed'")
        present = {str(key) for *_, data in self._graph.edges(data=True) for key in data}
        if present and "bandwidth" not in present and (unread := sorted(present - {"latency"})):
            warnings.warn(f"no edge has the attribute 'bandwidth', and these are not read: {', '.join(unread)}",
                          EchelonWarning, stacklevel=4)

    def _zone_names(self, platform: str) -> dict[Hashable, str]:
        nodes = self._graph.nodes(data=True)
        if not any("cluster" in data for _, data in nodes):
            return dict.fromkeys(self._graph, f"{platform}-hosts")
        for node, data in nodes:
            if "speed" in data and "cluster" not in data:
                raise InputError(f"the host {node!r} has no 'cluster', though others do")
        zones = {node: _values.name("a cluster", data.get("cluster", f"{node}-zone")) for node, data in nodes}
        # SimGrid has one set of names for hosts, switches and zones.
        if shared := sorted(set(zones.values()).intersection(self._names.values())):
            raise InputError(f"a cluster and a node are both called {shared[0]!r}")
        return zones

    def _add_links(self, zone: Element, edges: list[tuple[Hashable, Hashable]]) -> list[str]:
        names = [f"{self._names[a]}--{self._names[b]}" for a, b in edges]
        for name, edge in zip(names, edges):
            data = self._graph.edges[edge]
            _Link.of(f"link {name!r}", data.get("bandwidth", self._usual.bandwidth),
                     data.get("latency", self._usual.latency)).add_to(zone, name)
        return names

    def _add_cluster(self, name: str, nodes: list[Hashable], edges: list[tuple[Hashable, Hashable]]) -> None:
        zone = SubElement(self.zone, "zone", id=name, routing="Floyd" if edges else "Full")
        for node in nodes:
            data = self._graph.nodes[node]
            if "speed" in data:
                host = _Host.of(f"host {self._names[node]!r}", **{key: data[key] for key in _OF_HOSTS if key in data})
                host.add_to(zone, self._names[node])
            else:
                SubElement(zone, "router", id=self._names[node])
        for link, (a, b) in zip(self._add_links(zone, edges), edges):
            SubElement(SubElement(zone, "route", src=self._names[a], dst=self._names[b]), "link_ctn", id=link)

    def _join_zones(self, edges: list[tuple[Hashable, Hashable]]) -> None:
        joined = set()
        for link, (a, b) in zip(self._add_links(self.zone, edges), edges):
            if (pair := frozenset((self._zones[a], self._zones[b]))) in joined:
                raise InputError(f"several edges join {self._zones[a]!r} and {self._zones[b]!r}, but SimGrid keeps one "
                                 "route between two zones; give the cluster a switch of its own")
            joined.add(pair)
            route = SubElement(self.zone, "zoneRoute", src=self._zones[a], dst=self._zones[b], gw_src=self._names[a],
                               gw_dst=self._names[b])
            SubElement(route, "link_ctn", id=link)
