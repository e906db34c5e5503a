"""The rules that hold the hooks' design, checked on their source."""

import ast
import importlib.util
import sys
from pathlib import Path

import pytest

HOOKS = Path(__file__).parents[2] / "hooks"
MAY_IMPORT = {
    "support": set(),
    "model": {"support"},
    "diagnose": {"model", "support"},
    "host": {"model", "support"},
    "porting": {"model", "support"},
    "install": {"porting", "model", "support"},
    "verify": {"install", "porting", "diagnose", "model", "support"},
    "launch": {"verify", "diagnose", "model", "support"},
    "commands": {"launch", "verify", "install", "porting", "host", "diagnose", "model", "support"},
    "cli": {"commands", "model", "support"},
}
CHANGES_FILES = {
    *("unlink", "rmdir", "rmtree", "removedirs", "rename", "renames", "truncate"),
    *("chown", "lchown", "chmod", "write_text", "write_bytes", "symlink_to", "copyfile", "copy2"),
}


def modules():
    for path in sorted(HOOKS.rglob("*.py")):
        name = ".".join(path.relative_to(HOOKS.parent).with_suffix("").parts)
        if name != "hooks.__init__":
            yield name, ast.parse(path.read_text("utf-8"))


TREES = dict(modules())


def imports_of(name):
    """Every module that it names, wherever in the file."""
    package = name.rpartition(".")[0]
    for node in ast.walk(TREES[name]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
            for alias in node.names:
                inner = f"{base}.{alias.name}"
                yield inner if inner in TREES or base == "hooks" else base


def room(name):
    return name.split(".")[1]


def test_imports_between_rooms_run_one_way():
    ours = [(name, other) for name in TREES for other in imports_of(name) if other[:6] == "hooks."]
    allowed = {name: MAY_IMPORT[name] | ({name} - {"commands"}) for name in MAY_IMPORT}
    assert len(ours) > 100
    assert [(name, other) for name, other in ours if room(other) not in allowed[room(name)]] == []


def test_no_module_imports_itself_through_others():
    waiting = {name: {*imports_of(name)} & {*TREES} for name in TREES}
    while True:
        free = [name for name, needs in waiting.items() if needs.isdisjoint(waiting)]
        if not free:
            break
        for name in free:
            del waiting[name]
    assert list(waiting) == []


@pytest.mark.skipif(sys.version_info < (3, 10), reason="needs sys.stdlib_module_names")
def test_only_the_standard_library_is_imported():
    for_type_checking = {"packaging", "_typeshed"}
    tops = {other.partition(".")[0] for name in TREES for other in imports_of(name)}
    assert tops - sys.stdlib_module_names - for_type_checking == {"hooks"}


def changes_a_file(call):
    function = call.func
    if not isinstance(function, ast.Attribute):
        return False
    module = getattr(function.value, "id", "")
    path_replace = function.attr == "replace" and len(call.args) == 1 and not call.keywords
    by_module = module in ("os", "shutil") and function.attr in (
        "remove",
        "replace",
        "move",
        "copy",
    )
    return function.attr in CHANGES_FILES or path_replace or by_module


def test_only_one_module_deletes_overwrites_moves_or_changes_an_owner():
    calls = ((name, node) for name, tree in TREES.items() for node in ast.walk(tree))
    found = {name for name, node in calls if isinstance(node, ast.Call) and changes_a_file(node)}
    assert found == {"hooks.support.owned"}


def test_the_repository_has_at_most_nine_folders():
    folders = [path for path in HOOKS.parent.iterdir() if path.is_dir() and path.name[0] != "."]
    assert len([path for path in folders if path.name not in ("dist", "__pycache__")]) <= 9
