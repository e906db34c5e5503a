"""A roll call on the master's port, before torchrun takes it.

Nodes start minutes apart while they pull an image. Here they wait for each other, and each
learns which node is missing, misplaced or faulty, so that any one log names it.
"""

from __future__ import annotations

import contextlib
import itertools
import json
import select
import socket
import time
from typing import Any, Iterator, NamedTuple, Sequence

from ..support.errors import Failure
from ..support.language import tr
from ..support.results import say
from .place import Place

PAUSE = 0.25
AFTER_A_FAULT = 20  # seconds to spend on telling the others, once the job cannot start
TO_SPEAK = 5  # seconds for a caller to say who it is
LONGEST_LINE = 1 << 20
MOST_NAMED = 20


class Call(NamedTuple):
    rank: int
    nodes: int
    processes: int
    title: str
    fault: str


def await_name(place: Place, seconds: float) -> socket.AddressFamily | None:
    """A pod's name resolves only once the pod runs. Returns None if it never does."""
    deadline = time.monotonic() + seconds
    for attempt in itertools.count():
        with contextlib.suppress(socket.gaierror):
            return socket.getaddrinfo(place.master, place.port, type=socket.SOCK_STREAM)[0][0]
        if time.monotonic() >= deadline:
            break
        if not attempt:
            say(
                tr(
                    "Waiting up to {seconds:g} s for the name {name} to resolve.",
                    seconds=seconds,
                    name=place.master,
                )
            )
        time.sleep(4 * PAUSE)
    return None


def meet(place: Place, processes: int, fault: str, seconds: float) -> list[str]:
    """Returns what keeps the job from starting. `fault` is this node's own, if it has one."""
    seconds = min(seconds, AFTER_A_FAULT) if fault else seconds
    deadline = time.monotonic() + seconds
    own = Call(place.rank, place.nodes, processes, place.title, fault)
    family = await_name(place, seconds)
    if family is None:
        problem = tr(
            "The name {name} did not resolve in {seconds:g} s.", name=place.master, seconds=seconds
        )
        return [*fault_of(own.title, own.fault), problem]
    say(
        tr(
            "Waiting up to {seconds:g} s for {nodes} nodes at {master}:{port}.",
            seconds=seconds,
            nodes=place.nodes,
            master=place.master,
            port=place.port,
        )
    )
    if place.rank:
        return _call_in(place, own, deadline)
    calls: dict[socket.socket, Call] = {}
    try:
        with _listen(place, family) as listener:  # closed before anyone goes on to torchrun
            _gather(listener, own, calls, deadline)
        problems = list(_problems(own, [own, *calls.values()]))[:MOST_NAMED]
        for connection in calls:
            with contextlib.suppress(OSError):
                _send(connection, problems)
        return problems
    finally:
        for connection in calls:
            connection.close()


def fault_of(node: str, fault: str) -> list[str]:
    """As a list of problems, which is empty for a sound node."""
    return [tr("{node} failed its check: {fault}", node=node, fault=fault)] if fault else []


def _call_in(place: Place, own: Call, deadline: float) -> list[str]:
    reason = tr("no answer")
    while time.monotonic() < deadline:
        try:
            with socket.create_connection((place.master, place.port), TO_SPEAK) as connection:
                _send(connection, own)
                connection.settimeout(max(0, deadline - time.monotonic()) + TO_SPEAK)
                return [str(problem) for problem in _receive(connection)]
        except socket.timeout:
            reason = tr("it is out of reach, or still waits for another node")
        except (OSError, ValueError) as error:
            reason = getattr(error, "strerror", None) or tr("another program has that port")
        time.sleep(PAUSE)
    problem = tr(
        "Node 0 did not answer at {master}:{port}: {reason}.",
        master=place.master,
        port=place.port,
        reason=reason,
    )
    return [*fault_of(own.title, own.fault), problem]


@contextlib.contextmanager
def _listen(place: Place, family: socket.AddressFamily) -> Iterator[socket.socket]:
    with socket.socket(family) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            listener.bind(("", place.port))
            listener.listen(socket.SOMAXCONN)
        except OSError as error:
            raise Failure(
                tr(
                    "{node} cannot listen on port {port}: {reason}. "
                    "Give every node another MASTER_PORT, and only one of them the rank 0.",
                    node=place.title,
                    port=place.port,
                    reason=error.strerror,
                )
            ) from None
        yield listener


def _gather(
    listener: socket.socket, own: Call, calls: dict[socket.socket, Call], deadline: float
) -> None:
    while len(calls) < own.nodes - 1 and time.monotonic() < deadline:
        poll = select.poll()
        for one in (listener, *calls):
            poll.register(one, select.POLLIN)
        ready = dict(poll.poll(1000 * PAUSE))
        for gone in [one for one in calls if one.fileno() in ready and not calls[one].fault]:
            del calls[gone]  # it hung up, and may be started again
            gone.close()
        if listener.fileno() in ready:
            connection = listener.accept()[0]
            connection.settimeout(TO_SPEAK)
            try:
                fields = zip((int, int, int, str, str), _receive(connection))
                call = calls[connection] = Call._make(kind(value) for kind, value in fields)
            except (OSError, TypeError, ValueError):  # not a node: a health check, perhaps
                connection.close()
                continue
            if call.fault or call.nodes != own.nodes:
                deadline = min(deadline, time.monotonic() + AFTER_A_FAULT)


def _problems(own: Call, calls: Sequence[Call]) -> Iterator[str]:
    for call in calls:
        yield from fault_of(call.title, call.fault)
    by_rank: dict[int, Call] = {}
    for call in calls:
        first = by_rank.setdefault(call.rank, call)
        if first is not call:
            yield tr("{one} and {other} have the same rank.", one=first.title, other=call.title)
        if call.nodes != own.nodes:
            yield tr(
                "{node} expects {nodes} nodes, and {own} {own_nodes}.",
                node=call.title,
                nodes=call.nodes,
                own=own.title,
                own_nodes=own.nodes,
            )
        if call.processes != own.processes and not (call.fault or own.fault):
            yield tr(
                "{node} has {processes} processes, and {own} {own_processes}.",
                node=call.title,
                processes=call.processes,
                own=own.title,
                own_processes=own.processes,
            )
    missing = [str(rank) for rank in range(own.nodes) if rank not in by_rank]
    if missing:
        ranks = ", ".join(missing[:MOST_NAMED])
        if missing[MOST_NAMED:]:
            yield tr("No word came from node {ranks} and more.", ranks=ranks)
        else:
            yield tr("No word came from node {ranks}.", ranks=ranks)


def _send(connection: socket.socket, message: Sequence[Any]) -> None:
    connection.sendall(json.dumps({"accelbox": message}).encode() + b"\n")


def _receive(connection: socket.socket) -> list[Any]:
    with connection.makefile("rb") as stream:
        line = stream.readline(LONGEST_LINE)
    if not line.startswith(b'{"accelbox": ['):
        raise ValueError(line)
    return list(json.loads(line)["accelbox"])
