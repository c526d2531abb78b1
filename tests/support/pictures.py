"""To look at snapshots: python -m tests.support.pictures OUT.png SNAPSHOT.svg..."""

import re
import sys
from pathlib import Path

import resvg_py


def contact_sheet(pictures, across=2):
    sizes = [
        [float(n) for n in re.search(r'viewBox="0 0 (\S+) (\S+)"', each).groups()]
        for each in pictures
    ]
    width, height = (max(side) for side in zip(*sizes, strict=True))
    placed = [
        picture.replace("terminal", f"picture{index}").replace(
            "<svg ",
            f'<svg x="{index % across * width}" y="{index // across * height}" '
            f'width="{size[0]}" height="{size[1]}" ',
            1,
        )
        for index, (picture, size) in enumerate(zip(pictures, sizes, strict=True))
    ]
    whole = f"0 0 {width * min(across, len(pictures))} {height * -(-len(pictures) // across)}"
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{whole}">{"".join(placed)}</svg>'
    return bytes(resvg_py.svg_to_bytes(svg_string=svg.replace("Fira Code", "DejaVu Sans Mono")))


if __name__ == "__main__":
    target, *sources = map(Path, sys.argv[1:])
    target.write_bytes(contact_sheet([source.read_text() for source in sources]))
