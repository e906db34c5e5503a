"""The generated settings in code-server, which is VS Code, in a real browser."""

import contextlib
import json
import os
import secrets
import signal
import socket
import subprocess
import time

import pytest

from tests.editor.conftest import require

PATIENCE = 180  # seconds
FLAGS = "--disable-telemetry --disable-update-check --disable-workspace-trust --disable-proxy"


@contextlib.contextmanager
def code_server(program, home, settings):
    """Its address and password. Dev Containers writes the settings to this same file."""
    (home / "data/Machine").mkdir(parents=True)
    (home / "data/Machine/settings.json").write_text(json.dumps(settings))
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    password = secrets.token_hex()
    env = {"HOME": str(home), "PASSWORD": password, "EXTENSIONS_GALLERY": "{}"}
    env["PATH"] = os.path.dirname(program) + os.pathsep + os.environ["PATH"]  # for its own Node.js
    command = [program, f"--bind-addr=127.0.0.1:{port}", f"--user-data-dir={home}/data"]
    server = subprocess.Popen([*command, *FLAGS.split()], env=env, start_new_session=True)
    try:
        for _ in range(PATIENCE):
            with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(1)
        yield f"http://127.0.0.1:{port}", password
    finally:
        os.killpg(server.pid, signal.SIGTERM)


def test_checkouts_are_in_explorer_search_and_source_control(request, tmp_path):
    program, chromium = require("code-server"), require("chromium")
    playwright = pytest.importorskip("playwright.sync_api", reason="see tests/README.md")
    container, settings = request.getfixturevalue("prepared")
    for name in ("flat", "own"):
        with (container.repository.with_name(name) / name / "__init__.py").open("a") as file:
            file.write("EDITED = True\n")

    only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
    with (
        code_server(program, tmp_path, settings) as (url, password),
        playwright.sync_playwright() as driver,
    ):
        browser = driver.chromium.launch(executable_path=chromium, args=[only_loopback])
        page = browser.new_page(viewport={"width": 1200, "height": 1400})
        page.set_default_timeout(PATIENCE * 1000)
        page.request.post(f"{url}/login", form={"password": password}, max_redirects=0)
        page.goto(f"{url}/?folder={container.repository}")

        def row(name, level):
            return page.locator(
                f'.explorer-folders-view [aria-level="{level}"][aria-label="{name}"]'
            )

        for level, name in enumerate([".devcontainer", "_checkouts", "flat", "flat"], 1):
            row(name, level).click()
        row("core.py", 5).wait_for()

        page.locator(".activitybar .codicon-source-control-view-icon").click(force=True)
        for name in ("flat", "own"):
            page.locator(".scm-view .resource", has_text=f"/{name}").wait_for()

        page.locator(".activitybar .codicon-search-view-icon").click(force=True)
        page.locator(".search-view textarea").first.fill("42  # needle")
        page.keyboard.press("Enter")
        page.locator(".search-view .messages", has_text="3 results in 3 files").wait_for()

        page.keyboard.press("F1")
        page.locator(".quick-input-box input").fill("task box")
        for task in ("box setup", "box smoke", "box doctor"):
            page.locator(".quick-input-list .monaco-list-row", has_text=task).first.wait_for()
        page.locator(".quick-input-box input").fill("debug torchrun")
        page.locator(
            ".quick-input-list .monaco-list-row", has_text="under torchrun"
        ).first.wait_for()
