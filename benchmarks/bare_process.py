"""Runs the bare server, to be measured as the real one is."""

import subprocess
import sys

from benchmarks import bare
from tests.support.measuring.measured_server import Server


class Bare(Server):
    drawn = bare.READY

    def __init__(self) -> None:
        super().__init__()
        command = [sys.executable, "-W", "ignore", "-m", bare.__name__]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE)
        assert self.process.stdout
        self.port = int(self.process.stdout.readline())

    def _stop(self) -> None:
        self.process.kill()
        self.process.communicate()
