"""Who has connected, and where the ssh user name that they typed leads."""

from __future__ import annotations

from contextlib import suppress

from dirtyaces_tui.engine.errors import Refusal
from dirtyaces_tui.table import codes
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.text import clean, offered_name
from dirtyaces_tui.table.visit import Visit


async def identify(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a token that is not known."""
    login, token = clean(login), ""
    if codes.purpose_of(login) == codes.REJOIN:
        token = codes.normalised(login)
        person = await lobby.returning_guest(token, address)
    elif codes.purpose_of(login) == codes.LINK:
        person = await lobby.link(login, fingerprint, address)
    else:
        token = "" if fingerprint else codes.new_token(codes.REJOIN)
        person = await lobby.person(fingerprint or codes.credential_of(token))
    visit = Visit(lobby, person, address)
    visit.rejoin_token = token
    return visit


async def arrive(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a wrong code. A newcomer with no name is left `invited_to` the table."""
    visit, login = await identify(lobby, login, fingerprint, address), clean(login)
    person = visit.person
    if not codes.is_code_shaped(login):
        if not person.chose_name:
            person.name = offered_name(login, lobby.limits.name_length)
    elif codes.purpose_of(login):
        own = [each for each in await lobby.store.summaries(person.id) if not each.archived]
        if own:
            # A damaged table must not keep them from their others.
            with suppress(Refusal):
                await visit.come_to(await lobby.table(own[0].id))
    else:
        table = await lobby.find(login, person, address)
        if person.name:
            await visit.come_to(table)
        else:
            visit.invited_to, visit.invitation = table, login
    return visit
