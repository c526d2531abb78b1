"""What old versions of the dependencies got wrong. CI also runs this on the lowest allowed."""

import subprocess
import sys
from pathlib import Path

from tests.support.ssh import PATIENCE


def test_a_screen_draws_a_lone_variation_selector(server):
    code, [dee, _] = server.table("parlour", "dee", "ann")
    ann = server.terminal("ann", login=code)
    ann.wait_for("ann")
    dee.do("\ufe0f \u2764\ufe0f a\ufe0f \u200d" * 30, "Still here")
    ann.wait_for("Still here")


def test_the_workshop_checks_a_file_in_an_old_encoding(tmp_path):
    text = 'variant cafe of dirty_aces "Café"\n# Une règle très simple, déjà essayée à côté.\n'
    (tmp_path / "cafe.rules").write_bytes(text.encode("cp1252"))
    command = [Path(sys.executable).with_name("dirtyaces"), "check", tmp_path / "cafe.rules"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
    assert "no mistakes" in done.stdout, done


def test_rich_comes_to_the_end_of_a_text_that_starts_with_a_variation_selector():
    # In a process of its own, since the fault was an endless loop.
    cut = r"from rich.cells import chop_cells; assert len(chop_cells('\ufe0f好好好', 2)) >= 3"
    subprocess.run([sys.executable, "-c", cut], check=True, timeout=PATIENCE)
