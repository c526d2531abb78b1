"""What follows a person from table to table: their name, their preferences and their keys."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from attrs import evolve

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.table.commands.registry import command, misused, switched
from dirtyaces_tui.table.live import seating
from dirtyaces_tui.table.sanitize import checked_name
from dirtyaces_tui.table.views import Reply

if TYPE_CHECKING:
    from dirtyaces_tui.table.visit import Visit

LINK_MINUTES = 10


@command("/nick NAME", "Change what you are called.", "You")
async def nick(visit: Visit, rest: str) -> Reply:
    if not rest:
        raise misused("nick")
    name = checked_name(rest.strip('"'), visit.lobby.limits.name_length)
    if visit.table:
        async with visit.turn() as turn:
            if turn.name != name:
                seating.rename(turn.change, turn.member, name)
    await _keep(visit, name=name, chose_name=True)
    return Reply.saying(f"You are {name}.")


@command("/theme dark|light", "Choose the screen's colours.", "You")
async def theme(visit: Visit, rest: str) -> Reply:
    other = "light" if visit.person.preferences.theme == "dark" else "dark"
    if (name := rest.lower() or other) not in ("dark", "light"):
        raise misused("theme")
    return await _prefer(visit, f"The theme is {name}.", theme=name)


@command("/ascii on|off", "Draw with plain letters, if borders or suits look wrong.", "You")
async def plain_letters(visit: Visit, rest: str) -> Reply:
    wanted = switched("ascii", rest, visit.person.preferences.ascii)
    return await _prefer(visit, f"ASCII is {'on' if wanted else 'off'}.", ascii=wanted)


@command("/bell on|off", "Ring when you are awaited.", "You")
async def bell(visit: Visit, rest: str) -> Reply:
    wanted = switched("bell", rest, visit.person.preferences.bell)
    return await _prefer(visit, f"The bell is {'on' if wanted else 'off'}.", bell=wanted)


@command("/colours auto|truecolor|256|16|none", "Say how many colours you have.", "You")
async def colours(visit: Visit, rest: str) -> Reply:
    if rest.lower() not in ("auto", "truecolor", "256", "16", "none"):
        raise misused("colours")
    return await _prefer(visit, f"Colours: {rest.lower()}.", colours=rest.lower())


@command("/link", "Let another ssh key be you too.", "You")
async def link(visit: Visit, rest: str) -> Reply:
    lobby = visit.lobby
    if not lobby.customs.ssh_line:
        raise Refusal("command", "Keys matter only on a server.")
    await _keep(visit)
    token = lobby.offer_link(visit.person, LINK_MINUTES * 60)
    line = lobby.ssh_line(token)
    return Reply.saying(f"Within {LINK_MINUTES} minutes, with the other key: {line}", link=token)


@command("/rejoin", "Show a guest's private line for coming back.", "You")
async def rejoin(visit: Visit, rest: str) -> Reply:
    if not visit.rejoin_token:
        raise Refusal("command", "Your ssh key brings you back, so you need no rejoin line.")
    await _keep(visit)
    return Reply.saying(visit.rejoin_advice(), rejoin=visit.rejoin_token)


async def _prefer(visit: Visit, text: str, **changes: Any) -> Reply:
    await _keep(visit, preferences=evolve(visit.person.preferences, **changes))
    return Reply.saying(text)


async def _keep(visit: Visit, **changes: Any) -> None:
    visit.lobby.story_quota.charge_for_person(visit.address)
    await visit.lobby.store.save_person(evolve(visit.person, **changes))
    for name, value in changes.items():
        setattr(visit.person, name, value)
