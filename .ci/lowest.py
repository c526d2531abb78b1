"""Prints, as constraints for pip, the lowest version of each dependency that the project allows."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text("utf-8"))["project"]
for requirement in project["dependencies"]:
    if floor := re.match(r"([\w.-]+)\s*[>=]=\s*([\w.]+)", requirement):
        print(f"{floor[1]}=={floor[2]}")
# What asyncssh allows, and what Intel Macs are given.
print("cryptography==48.0.1")
