"""What the vendor's own scripts and the catalog add to the environment.

The scripts are slow and fail under `set -eu`, so they run once, in a bare shell.
"""

from __future__ import annotations

import os
import shlex
import sys
from typing import Iterable

from ..model.paths import state_folder
from ..model.stack import VendorEnvironment
from ..model.variables import entries_of
from ..support.errors import Failure
from ..support.language import tr
from ..support.process import capture

LOAD = 'load() { local file=$1; shift; . "$file" >&2; set +eu; }'
SHELLS_OWN = {"_", "PWD", "OLDPWD", "SHLVL"}


def catalog_lists(vendor: VendorEnvironment) -> dict[str, str]:
    return {name: ":".join(_existing(folders)) for name, folders in vendor.paths.items()}


def existing_scripts(vendor: VendorEnvironment) -> list[str]:
    return _existing(vendor.scripts)


def set_by_scripts(vendor: VendorEnvironment) -> dict[str, str]:
    scripts = existing_scripts(vendor)
    if not scripts:
        return {}
    # Bare, since this process may have inherited the scripts' work.
    bare = {
        "HOME": os.path.expanduser("~"),
        "PATH": os.path.dirname(sys.executable) + ":/usr/sbin:/usr/bin:/sbin:/bin",
        # A script that sees no driver here adds a stub in its place.
        "LD_LIBRARY_PATH": catalog_lists(vendor).get("LD_LIBRARY_PATH", ""),
        "TORCH_DEVICE_BACKEND_AUTOLOAD": "0",
        "ACCELBOX_BARE": "1",
    }
    lines = [LOAD, *(f"load {shlex.quote(path)} {_abi_option(vendor, path)}" for path in scripts)]
    settings = [f"{name}={value}" for name, value in bare.items()]
    program = "\n".join([*lines, "env -0"])
    ended = capture(["env", "-i", *settings, "bash", "--norc", "-c", program], 300)
    if not ended.output:
        raise Failure(
            tr(
                "One of {scripts} exited or hung: {errors}",
                scripts=", ".join(scripts),
                errors=ended.errors[-500:],
            )
        )
    found = dict(pair.partition("=")[::2] for pair in ended.output.split("\0"))
    ignored = SHELLS_OWN.union(bare) - {"LD_LIBRARY_PATH"}
    kept = {name: found[name] for name in found if name.isidentifier() and name not in ignored}
    added = [
        entry for entry in entries_of("PATH", found["PATH"]) if entry not in bare["PATH"].split(":")
    ]
    return dict(kept, PATH=":".join(added))


def _abi_option(vendor: VendorEnvironment, script: str) -> str:
    """Told torch's C++ ABI, a script need not import torch to learn it."""
    noted = state_folder() / "torch-abi"
    if script not in vendor.abi_options or not noted.is_file():
        return ""
    return shlex.quote(f"{vendor.abi_options[script]}={noted.read_text('ascii', 'ignore').strip()}")


def _existing(paths: Iterable[str]) -> list[str]:
    """Once each, however many links lead to it."""
    return list({os.path.realpath(path): path for path in paths if os.path.exists(path)}.values())
