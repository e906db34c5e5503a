"""The roll call, with a thread for each node on this machine's loopback."""

import socket
import time

import pytest

from hooks.launch import meeting
from hooks.launch.place import Place
from hooks.support.errors import Failure
from hooks.support.process import background
from hooks.verify.collective import free_port


@pytest.fixture
def node(monkeypatch):
    monkeypatch.setattr(meeting, "PAUSE", 0.01)
    port = free_port()

    def start(rank, nodes=2, processes=8, fault="", seconds=30, machine=None, master="127.0.0.1"):
        place = Place(rank, nodes, master, port, machine or f"server{rank}")
        return background(meeting.meet, place, processes, fault, seconds)

    start.port = port
    return start


def verdict(*nodes):
    first, *others = (node.result(60) for node in nodes)
    assert others == [first] * len(others)
    return first


def connect(port):
    while True:
        try:
            return socket.create_connection(("127.0.0.1", port))
        except ConnectionRefusedError:
            time.sleep(0.01)


def test_nodes_meet_in_any_order_and_can_do_so_again_on_the_same_port(node):
    assert verdict(node(2, 3), node(1, 3), node(0, 3)) == []
    assert verdict(node(0), node(1)) == []


def test_every_node_learns_which_one_is_faulty(node):
    problems = verdict(node(0, 3), node(1, 3), node(2, 3, fault="card 5: NaN"))
    assert problems == ["node 2 (server2) failed its check: card 5: NaN"]


def test_nodes_that_disagree_are_named(node):
    assert verdict(node(0), node(1, processes=7)) == [
        "node 1 (server1) has 7 processes, and node 0 (server0) 8."
    ]
    assert verdict(node(0), node(1, 3)) == [
        "node 1 (server1) expects 3 nodes, and node 0 (server0) 2."
    ]
    twice, missing = verdict(node(0, 3), node(1, 3), node(1, 3, machine="twin"))
    assert "node 1 (twin)" in twice and twice.endswith("have the same rank.")
    assert missing == "No word came from node 2."


def test_a_node_alone_gives_up(node):
    assert verdict(node(0, 3, seconds=0.05)) == ["No word came from node 1, 2."]
    (problem,) = verdict(node(1, seconds=0.05))
    assert problem == f"Node 0 did not answer at 127.0.0.1:{node.port}: Connection refused."


def test_a_health_check_and_a_node_that_left_do_not_count(node):
    master = node(0, 3)
    with connect(node.port) as stray:
        stray.sendall(b"GET / HTTP/1.0\r\n\r\n")
        assert stray.recv(1) == b""
    with connect(node.port) as leaving:
        leaving.sendall(b'{"accelbox": [1, 3, 8, "node 1 (earlier)", ""]}\n')
    assert verdict(master, node(1, 3), node(2, 3)) == []


def test_the_masters_name_may_resolve_late_or_never(node, monkeypatch):
    real, asked = socket.getaddrinfo, []

    def resolve(name, *others, **options):
        asked.append(name)
        if name != "job-0.job" or asked.count(name) < 5:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return real("127.0.0.1", *others, **options)

    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    assert verdict(node(0, master="job-0.job"), node(1, master="job-0.job")) == []
    problems = verdict(node(1, master="typo", seconds=0.05))
    assert problems == ["The name typo did not resolve in 0.05 s."]


def test_a_port_that_is_taken_is_named(node):
    with socket.socket() as colleague:
        colleague.bind(("127.0.0.1", node.port))
        colleague.listen()
        with pytest.raises(Failure, match="another MASTER_PORT"):
            node(0).result(60)
