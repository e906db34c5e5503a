"""Every relative link of the manual leads to a file, and to a heading in it."""

from urllib.parse import unquote, urlsplit

import pytest

from tests.docs import pages
from tests.support.render import ROOT

MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL, ROOT / "tests/README.md"]


def destinations(page):
    for link in map(urlsplit, pages.links(page)):
        if not link.scheme:
            path = (page.parent / unquote(link.path)).resolve() if link.path else page
            yield path, unquote(link.fragment)


def broken_links(page):
    return [
        f"{path.name}#{anchor}"
        for path, anchor in destinations(page)
        if not path.exists() or (anchor and anchor not in pages.anchors(path))
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_resolve(page):
    assert broken_links(page) == []


def test_a_broken_link_is_found(tmp_path):
    page = tmp_path / "page.md"
    page.write_text(
        "# The `box`, 盒子\n[a](#the-box-盒子) [b](#box) ![c](gone.svg)", encoding="utf-8"
    )
    assert broken_links(page) == ["page.md#box", "gone.svg#"]


@pytest.mark.parametrize("readme", ["README.md", "README.zh-CN.md"])
def test_the_readme_leads_to_every_page(readme):
    linked = {path for path, _ in destinations(ROOT / readme)}
    assert [
        page.name for page in MANUAL if page not in linked and "tutorial" not in page.name
    ] == []
