"""Where the page is served, the screen's invitation gives its link, and a QR code if that fits."""

import pytest

from dirtyaces_tui.qr import qr_modules
from dirtyaces_tui.ui.drawing.lobby import waiting_room
from tests.support.tables import open_room, room  # noqa: F401


@pytest.mark.parametrize(("width", "height", "fits"), [(120, 22, 1), (60, 40, 1), (80, 14, 0)])
async def test_the_code_is_drawn_whole_or_not_at_all(room, width, height, fits):  # noqa: F811
    room.lobby.config.web_url = "https://cards.example"
    [dee] = await room.table("parlour", "Dee", start=False)
    view = await dee.view()
    rows = waiting_room(view, width, height)
    assert view.link in "".join(text for row in rows for text, *_ in row) and len(rows) <= height
    drawn = [text for row in rows for text, style, *_ in row if "qr" in style.split()]
    halves = [tuple(cell in dark for cell in row) for row in drawn for dark in ("▀█", "▄█")]
    assert tuple(halves[:-1]) == (qr_modules(view.link, 2) if fits else ())
