"""Parses the grammar and the shipped games as the program is built, so that no first run waits."""

import os
import subprocess
import sys
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PREPARE = "from dirtyaces_tui.workshop.prepared import prepare; prepare()"


class PrepareHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        # It writes beside the source. Without it a program is only slower the first time.
        if os.access(self.root, os.W_OK):
            subprocess.run([sys.executable, "-c", _PREPARE], cwd=self.root, check=True)
