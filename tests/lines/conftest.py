import pytest

from tests.support.conversations import Talk
from tests.support.tables import open_room, parlour, room

__all__ = ["open_room", "parlour", "room"]


@pytest.fixture
async def talk(room):
    """Starts a Talk, and ends it before the room closes."""
    talks = []

    def start(mode, visit, **options):
        talks.append(Talk(mode, visit, **options))
        return talks[-1]

    yield start
    for each in talks:
        if not each.task.done():
            await each.end()
