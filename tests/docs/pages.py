"""Read a Markdown page of the manual: its commands, the output that it shows, and its links."""

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise

from markdown_it import MarkdownIt

# The comment that opens a block of commands which are typed in the container.
IN_CONTAINER = ("# In the container", "# 在容器里")


@dataclass
class Block:
    """A fenced `sh` block, and the lines of the `text` blocks between it and the next."""

    script: str
    shown: list[str] = field(default_factory=list)

    @property
    def in_container(self):
        return self.script.startswith(IN_CONTAINER)

    @property
    def commands(self):
        """Without the comments, which each language has its own of."""
        lines = (re.sub(r"(^|\s+)#.*", "", line) for line in self.script.splitlines())
        return [line for line in lines if line]

    def missing_from(self, output):
        """The shown lines that `output` lacks. `...` stands for any text, and spacing is free."""
        output = " ".join(output.split())
        return [line for line in self.shown if not re.search(_pattern(line), output)]


def _pattern(line):
    return ".*".join(re.escape(" ".join(part.split())) for part in line.split("..."))


def _tokens(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text(encoding="utf-8"))


def blocks(page):
    found = []
    for token in _tokens(page):
        assert token.type != "code_block", (
            f"{page}:{token.map[0] + 1}: use a fence, so that it runs"
        )
        if token.type == "fence" and token.info == "sh":
            found.append(Block(token.content))
        elif token.type == "fence" and token.info == "text":
            found[-1].shown += token.content.splitlines()
    return found


def links(page):
    """The target of every link and picture."""
    parts = (part for token in _tokens(page) for part in token.children or [])
    targets = (part.attrs.get("href") or part.attrs.get("src") for part in parts)
    return [target for target in targets if target]


def anchors(page):
    """The names that GitHub gives the headings."""
    tokens, seen = _tokens(page), Counter()
    for opening, heading in pairwise(tokens):
        if opening.type == "heading_open":
            text = "".join(part.content for part in heading.children)
            name = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            yield f"{name}-{seen[name]}" if seen[name] else name
            seen[name] += 1
