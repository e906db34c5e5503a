"""Keep on the host what is slow or annoying to lose: models, compiled kernels, shell history."""

from __future__ import annotations

import os
from pathlib import Path
from shlex import quote
from typing import Mapping

from ..model.paths import Paths, state_folder
from ..model.workplace import Kept
from ..support.owned import Owned
from . import site_modules
from .image import container_files

SCRIPT = "kept.sh"  # environment.sh loads it
DEFAULT = 'case "${NAME-}" in "" | ROOT/*) export NAME=FOLDER ;; esac'
# Each command is written at once, since a rebuild kills the shell.
HISTORY = """\
if [ -n "${BASH_VERSION-}" ] && [ -n "${PS1-}" ] && [ -w FILE_PATH ]; then
  case "${HISTFILE-}" in "" | ~/.bash_history)
    HISTFILE=FILE_PATH
    shopt -s histappend
    PROMPT_COMMAND="${PROMPT_COMMAND-}"$'\\n''history -a' ;;
  esac
fi"""


def keep(paths: Paths, kept: Kept, stack_key: str) -> None:
    owned = Owned(paths.kept)
    _link_downloads(owned, paths.kept / "downloads", kept.downloads)

    root = paths.kept / "compiled"
    variables = {
        variable: str(owned.make_folder(root / stack_key / name))
        for variable, name in kept.compiled.items()
    }
    site_modules.install("compiled", str(root), variables)
    lines = [_default(name, folder, root) for name, folder in variables.items()]

    history = paths.kept / "history"
    if not history.exists():
        owned.write(history, "", mode=0o600)
    lines.append(HISTORY.replace("FILE_PATH", quote(str(history))))
    Owned(state_folder()).write(state_folder() / SCRIPT, "\n".join(lines) + "\n")


def let_go() -> None:
    """For a baked image, which has no folder of the host."""
    site_modules.install("compiled", "", {})
    Owned(state_folder()).remove(state_folder() / SCRIPT)


def _link_downloads(owned: Owned, root: Path, folders: Mapping[str, str]) -> None:
    """Links at the hubs' default folders, where HF_HUB_CACHE would overrule a user's HF_HOME.

    A folder that the image has, or that is mounted, stays. No login token lies within one.
    """
    container = container_files()
    for default, name in folders.items():
        link, target = Path.home() / default, owned.make_folder(root / name)
        if container.holds(link) and not os.path.lexists(link):
            container.link(link, target)


def _default(name: str, folder: str, root: Path) -> str:
    before, after = DEFAULT.replace("NAME", name).split("ROOT")
    return before + quote(str(root)) + after.replace("FOLDER", quote(folder))
