"""Stock Copier's prompts, as they look in a terminal of 80 columns."""

import os
import sys

import pexpect
import pyte
import pytest
import yaml

from tests.support.render import box_json, commit_all, git

pytestmark = pytest.mark.thorough
ENTER, DOWN, CLEAR = "\r", "\x1b[B", "\x15"
A, B = "https://h.org/a.git", "https://h.org/b.git@v1"


class Terminal:
    def __init__(self, *args, cwd):
        self.screen = pyte.Screen(80, 200)
        self.stream = pyte.Stream(self.screen)
        self.child = pexpect.spawn(
            sys.executable,
            ["-m", "copier", *map(str, args)],
            cwd=cwd,
            env={**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            dimensions=(200, 80),
            encoding="utf-8",
        )

    @property
    def text(self):
        rows = (self.screen.buffer[y] for y in range(self.screen.lines))
        return "\n".join("".join(row[x].data for x in range(80)).rstrip() for row in rows).rstrip()

    def wait_until(self, condition):
        while not condition():
            try:
                self.stream.feed(self.child.read_nonblocking(65536, timeout=120))
            except (pexpect.EOF, pexpect.TIMEOUT):
                pytest.fail(self.text)

    def type(self, after, keys):
        self.wait_until(lambda: after in self.text)
        self.child.send(keys)

    def accept_until(self, last):
        """Press Enter at each new question."""
        while True:
            seen = self.text.count("🎤")
            self.wait_until(lambda seen=seen: self.text.count("🎤") > seen)
            self.wait_until(lambda: self.screen.cursor.y > self.last_question_row)
            if last in self.text:
                return
            self.child.send(ENTER)

    @property
    def last_question_row(self):
        return self.text[: self.text.rindex("🎤")].count("\n")

    def finish(self):
        """What was printed after the last answer, which is more than a screen."""
        self.child.expect(pexpect.EOF, timeout=120)
        assert self.child.wait() == 0, self.child.before
        return self.child.before


def recorded(repository):
    return yaml.safe_load((repository / ".copier-answers.yml").read_text("utf-8"))


@pytest.mark.parametrize(
    ("language", "keys", "shown"),
    [
        ("en", ENTER, ["Huawei Cloud", "Frameworks", "with https:// or git@", "More opt", "Next:"]),
        ("zh", DOWN + ENTER, ["华为云", "要克隆", "或 git@ 开头的地址", "更多选项", "下一步："]),
    ],
)
def test_a_first_copy(committed_template, tmp_path, language, keys, shown):
    mirror, checkouts, refusal, more, closing = shown
    terminal = Terminal("copy", committed_template, ".", cwd=tmp_path)
    terminal.type("zh - 中文", keys)
    terminal.type(mirror, DOWN + ENTER)
    terminal.accept_until(checkouts)
    terminal.child.send("gitcode.com/Ascend/MindSpeed" + ENTER)
    terminal.type(refusal, f"{CLEAR}{A}，{B}{ENTER}")
    terminal.accept_until(more)
    assert terminal.text.count("🎤") == 10 and "[]" not in terminal.text
    terminal.child.send(ENTER)
    assert closing in terminal.finish()
    answers = recorded(tmp_path)
    assert (answers["mirror"], answers["checkouts"]) == ("huawei", [A, B])
    assert box_json(tmp_path / ".devcontainer")["language"] == language


def test_an_update_shows_lists_as_text_and_keeps_them(committed_template, tmp_path):
    lists = {"packages": ["a>=1,<2"], "env": {"A": "1"}, "run_args": ["--health-cmd=curl -f x"]}
    data = [f"--data={name}={yaml.safe_dump(value)}" for name, value in lists.items()]
    Terminal("copy", "-l", "-d", "more=true", *data, committed_template, ".", cwd=tmp_path).finish()
    commit_all(tmp_path)
    before = recorded(tmp_path)

    terminal = Terminal("update", cwd=tmp_path)
    terminal.accept_until("Python packages")
    terminal.type("   a>=1,<2", " b[c,d]" + ENTER)
    terminal.accept_until("docker run")
    assert "A=1" in terminal.text and "[]" not in terminal.text and "{" not in terminal.text
    terminal.child.send(ENTER)
    terminal.finish()
    assert recorded(tmp_path) == before | {"packages": ["a>=1,<2", "b[c,d]"]}
    assert git(tmp_path, "diff", "--name-only").split() == [
        ".copier-answers.yml",
        ".devcontainer/box.json",
    ]
