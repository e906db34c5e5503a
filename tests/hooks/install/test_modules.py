"""Which modules are worth compiling."""

import os

from hooks.install.modules import Modules
from hooks.support import distributions
from tests.support import wheels

FILES = {
    "big/__init__.py": "from .core import (\n    engine,\n)\ndef later():\n    import big.rare.a\n",
    "big/core/__init__.py": "",
    "big/core/engine.py": "from ..deep.er import name\nimport os\n",
    "big/core/unused.py": "",
    "big/deep/__init__.py": "",
    "big/deep/er.py": "import big\n",
    "big/rare/__init__.py": "",
    "big/rare/a.py": "",
    "big/tests/test_a.py": "",
}


def test_imports_are_followed_from_the_top(tmp_path):
    wheels.install_wheel(tmp_path, "big", "1.0", files=FILES)
    modules = Modules(distributions.installed([tmp_path])["big"])

    def names(paths):
        return {os.path.relpath(path, tmp_path) for path in paths}

    never = {"big/core/unused.py", "big/rare/a.py"}
    assert names(modules.every) == FILES.keys() - {"big/tests/test_a.py"}
    assert names(modules.loaded_by(depth=1)) == names(modules.every) - never
    assert names(modules.loaded_by(depth=0)) == names(modules.loaded_by(1)) - {
        "big/rare/__init__.py"
    }
