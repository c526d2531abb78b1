"""Who has connected, and where the ssh user name that they typed leads."""

from __future__ import annotations

from dirtyaces_tui.table import codes
from dirtyaces_tui.table.lobby import Lobby
from dirtyaces_tui.table.text import clean, offered_name
from dirtyaces_tui.table.visit import Visit


async def identify(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a token that is not known."""
    login = clean(login)
    purpose = codes.normalised(login).partition("-")[0] if codes.is_code_shaped(login) else ""
    token = ""
    if purpose == codes.REJOIN:
        token = codes.normalised(login)
        person = await lobby.returning_guest(token, address)
    elif purpose == codes.LINK:
        person = await lobby.link(login, fingerprint, address)
    else:
        token = "" if fingerprint else codes.new_token(codes.REJOIN)
        person = await lobby.person(fingerprint or codes.credential_of(token))
    if not purpose and not person.chose_name:
        person.name = offered_name(login, lobby.limits.name_length)
    visit = Visit(lobby, person, address)
    visit.rejoin_token = token
    return visit


async def arrive(lobby: Lobby, login: str, fingerprint: str | None, address: str) -> Visit:
    """Raises Refusal for a wrong code. A newcomer with no name is left `invited_to` the table."""
    visit = await identify(lobby, login, fingerprint, address)
    if not codes.is_code_shaped(login):
        return visit
    if codes.normalised(login).partition("-")[0] in (codes.REJOIN, codes.LINK):
        own = [each for each in await lobby.store.summaries(visit.person.id) if not each.archived]
        if own and own[0].record:
            await visit.come_to(await lobby.table(own[0].id))
        return visit
    table = await lobby.find(login, visit.person, address)
    if visit.person.name:
        await visit.come_to(table)
    else:
        visit.invited_to = table
    return visit
