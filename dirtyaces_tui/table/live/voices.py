"""The characters that people at a table speak as. Call these with its lock held."""

from __future__ import annotations

from dirtyaces_tui.table.live import people
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.store.records import Member


def held_voice(table: Table, member: Member) -> str:
    """One that whoever runs the table has taken with /as."""
    return member.voice if member.voice and member.person in table.keepers() else ""


async def voice_of(table: Table, member: Member) -> str:
    """Empty if they speak under their own name."""
    seat = table.seat_of(member.person)
    own = (await table.game_view(seat)).seat(seat.id).voice if seat else ""
    return held_voice(table, member) or own


def known_voices(table: Table, person: str) -> list[str]:
    """What /as can be completed to."""
    return list(dict.fromkeys([*table.record.voices[::-1], *table.notebook.digest(person).voices]))


async def addresses_for(table: Table, speaker: Member) -> dict[str, list[Member]]:
    """Voices are public, so the speaker's own view serves, and is most often there already."""
    view = await table.game_view(table.seat_of(speaker.person))
    return people.ways_to_address(table, {seat.id: seat.voice for seat in view.seats if seat.voice})
