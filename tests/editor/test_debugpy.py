"""The generated torchrun configuration, sent to debugpy by a client in the editor's place."""

import itertools
import json
import os
import queue
import socket
import subprocess
import sys
import threading

import pytest

SCRIPT = "import flat.core\nprint('rank says', flat.core.answer())\n"
PATIENCE = 240


class Client:
    """One session of the Debug Adapter Protocol. All sessions' messages go to one queue."""

    def __init__(self, reader, writer, messages, request, configuration):
        self.writer, self.numbers = writer, itertools.count(1)
        threading.Thread(target=self._read, args=(reader, messages), daemon=True).start()
        self.ask("initialize", adapterID="debugpy", supportsRunInTerminalRequest=True)
        self.ask(request, **configuration)

    def ask(self, command, /, **arguments):
        self.send(type="request", command=command, arguments=arguments)

    def send(self, **message):
        body = json.dumps({"seq": next(self.numbers), **message}).encode()
        self.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.writer.flush()

    def _read(self, reader, messages):
        while header := reader.readline():
            reader.readline()
            messages.put((self, json.loads(reader.read(int(header.split(b":")[1])))))


def test_both_ranks_stop_in_a_checkout(request):
    pytest.importorskip("debugpy", reason="debugpy is not installed; see tests/README.md")
    container, settings = request.getfixturevalue("prepared")
    script = container.repository / "train.py"
    script.write_text(SCRIPT)
    checkout, link = container.repository.with_name("flat"), container.folder / "_checkouts/flat"
    (generated,) = (each for each in settings["launch"]["configurations"] if "module" in each)
    launch = generated | {
        "args": [word.replace("${file}", str(script)) for word in generated["args"]],
        "python": sys.executable,  # the one that has torch
        "env": {"PYTHONPATH": os.pathsep.join([str(checkout), *sys.path])},
    }

    messages, stops, processes = queue.Queue(), [], []
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes.append(subprocess.Popen([sys.executable, "-m", "debugpy.adapter"], **pipes))
    main = Client(processes[0].stdout, processes[0].stdin, messages, "launch", launch)
    try:
        while True:
            client, message = messages.get(timeout=PATIENCE)
            what, body = message.get("event") or message["command"], message.get("body", {})
            assert message.get("success", True), message
            if what == "runInTerminal":
                asked = message["arguments"]
                processes.append(subprocess.Popen(asked["args"], env=os.environ | asked["env"]))
                client.send(type="response", request_seq=message["seq"], command=what, success=True)
            elif what == "debugpyAttach":
                stream = socket.create_connection(("127.0.0.1", body["connect"]["port"]))
                Client(stream.makefile("rb"), stream.makefile("wb"), messages, "attach", body)
            elif what == "initialized":
                source = {"path": str(link / "flat/core.py")}
                client.ask("setBreakpoints", source=source, breakpoints=[{"line": 2}])
                client.ask("configurationDone")
            elif what == "stopped":
                client.ask("stackTrace", threadId=body["threadId"])
                client.ask("continue", threadId=body["threadId"])
            elif what == "stackTrace":
                top = body["stackFrames"][0]
                stops.append((os.path.realpath(top["source"]["path"]), top["line"]))
            elif what == "exited" and client is main:
                assert body["exitCode"] == 0
                break
    finally:
        for process in processes:
            process.terminate()
    assert stops == [(str(checkout / "flat/core.py"), 2)] * 2
