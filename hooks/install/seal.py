"""The image's last step: record what it provides, and put the guard in place.

python3 -m hooks.install.seal guard.json
"""

from __future__ import annotations

import compileall
import os
import py_compile
import shlex
import sys
from pathlib import Path

from ..model.paths import state_folder
from ..model.stack import GuardRules, VendorEnvironment
from ..model.variables import entries_of
from ..support import distributions
from ..support.files import read_json
from ..support.owned import Owned
from ..support.records import typed
from . import uv, vendor_scripts
from .guard import Guard
from .image import Image
from .site import Site

HOOKS = Path(__file__).resolve().parents[1]


def record_image(vendor: VendorEnvironment) -> Image:
    layers = [
        vendor_scripts.set_by_scripts(vendor),
        vendor_scripts.catalog_lists(vendor),
        os.environ,
    ]
    pythonpath = entries_of("PYTHONPATH", ":".join(each.get("PYTHONPATH", "") for each in layers))
    return Image.record([*pythonpath, *distributions.import_path()], pythonpath)


def wrap_uv() -> None:
    home = state_folder()
    if (home / uv.IN_IMAGE).exists():
        find = f"import sys; sys.path[0] = {str(HOOKS.parent)!a}"
        start = f"{find}; from hooks.install.uv_guard import main; main()"
        script = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -B -c {shlex.quote(start)} "$@"\n'
        Owned(home).write(home / "bin/uv", script, mode=0o755)


def main() -> None:
    os.umask(0o022)
    described = read_json(Path(sys.argv[1]))
    image = record_image(typed(VendorEnvironment, described["environment"]))
    Guard(typed(GuardRules, described["guard"]), image, Site(image)).enforce()
    wrap_uv()
    by_hash = py_compile.PycInvalidationMode.CHECKED_HASH  # a layer need not keep its files' times
    if state_folder().resolve() in HOOKS.parents:  # the copy in the image
        compileall.compile_dir(str(HOOKS), quiet=1, workers=4, invalidation_mode=by_hash)


if __name__ == "__main__":
    main()
