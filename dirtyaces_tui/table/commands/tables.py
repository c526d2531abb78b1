"""Making, joining and leaving tables."""

from __future__ import annotations

import re
from contextlib import suppress

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import paragraph, words
from dirtyaces_tui.engine.public.tokens import unquoted
from dirtyaces_tui.engine.setup import usual_roles
from dirtyaces_tui.english import series, suggest
from dirtyaces_tui.table.commands.registry import (
    command,
    misused,
    split_options,
    words_of,
)
from dirtyaces_tui.table.live import joining, seating
from dirtyaces_tui.table.live.table import Table
from dirtyaces_tui.table.rule_sets import RuleSet
from dirtyaces_tui.table.sanitize import checked_title
from dirtyaces_tui.table.store.records import StoreError
from dirtyaces_tui.table.view_builder import marks, waiting_at
from dirtyaces_tui.table.views import Reply
from dirtyaces_tui.table.visitor import Visitor


@command(
    "/new GAME [VARIANT]... [title=...] [SETTING=...]", "Make a table.", "Tables", completes="games"
)
async def new(visitor: Visitor, rest: str) -> Reply:
    names, options = split_options(rest, _keywords(visitor))
    rules = await _rules(visitor, "new", names)
    program = await visitor.lobby.rule_sets.program(rules)
    title = options.pop("Title", None)
    if "title" not in program.book.settings:
        title = options.pop("title", title)
    title = checked_title(
        unquoted(title or "") or f"{visitor.person.name}'s table", visitor.lobby.limits
    )
    role = program.book.leading_role or next(iter(program.book.roles.values()))
    async with visitor.lobby.making(visitor, rules, title, options) as change:
        await joining.admit(change, visitor.person, role.name)
    return _opened(visitor, change.table)


@command(
    "/practice GAME [ROLE] [VARIANT]...", "Play at once, with bots.", "Tables", completes="games"
)
async def practice(visitor: Visitor, rest: str) -> Reply:
    # A role may follow a setting, and which roles there are is not known until the game is.
    lobby, (names, options) = visitor.lobby, split_options(rest, words_of(rest))
    variants = {each.name for each in lobby.rule_sets.library.variants.values()}
    asked = [name.lower() for name in names[1:] if name not in variants]
    rules = await _rules(
        visitor, "practice", [*names[:1], *(n for n in names[1:] if n in variants)]
    )
    book = (await lobby.rule_sets.program(rules)).book
    if asked and (asked[0] not in book.roles or asked[1:]):
        known = [
            *book.roles,
            *(each.name for each in lobby.rule_sets.library.variants_of(book.game.name)),
        ]
        raise Refusal(
            "role", f"`{asked[-1][:40]}` is no role or variant. {suggest(asked[-1], known)}"
        )
    roles = usual_roles(book)
    own = asked[0] if asked else next((r for r in roles if not book.roles[r].runs_table), roles[0])
    roles = (
        [own, *roles[: roles.index(own)], *roles[roles.index(own) + 1 :]]
        if own in roles
        else [own, *roles]
    )
    async with lobby.making(visitor, rules, "Practice", options) as change:
        table = change.table
        table.record.is_practice = True
        await joining.admit(change, visitor.person, own)
        bots = [await seating.add_bot(change, role) for role in roles[1:]]
        if bots:
            change.announce(f"Bots sit down: {series(bots)}.")
        change.played((await table.work(table.game.start)).told)
    reply = _opened(visitor, table)
    await _clear_old_practice(visitor, table)
    return reply


@command(
    "/join CODE [ROLE] [seat=NAME]",
    "Take your seat, or a free one. The role spectator watches.",
    "Tables",
)
async def join(visitor: Visitor, rest: str) -> Reply:
    rest, _, seat = rest.partition(" seat=")
    code, role = _code_and_role(rest.split())
    table = await visitor.lobby.find(code, visitor.person, visitor.address)
    return _seated(visitor, table, await visitor.join(table, role.lower(), seat=seat))


@command("/open CODE", "Go back to one of your tables, as you left it.", "Tables")
async def open_table(visitor: Visitor, rest: str) -> Reply:
    if len(words_of(rest)) != 1:
        raise misused("open")
    table = await visitor.lobby.find(rest, visitor.person, visitor.address)
    return _seated(visitor, table, await visitor.come_to(table))


@command("/tables", "List your tables.", "Tables")
async def tables(visitor: Visitor, rest: str) -> Reply:
    found = await visitor.lobby.store.summaries(visitor.person.id)
    page, listed = [], []
    for each in found:
        is_awaited, unread = await waiting_at(visitor.lobby, each, visitor.person)
        state = " (archived)" if each.archived else marks(is_awaited, unread)
        page.append(paragraph("entry", f"{each.title}, {each.game}{state}", each.code))
        about = {"code": each.code, "title": each.title, "game": each.game}
        listed.append(
            about | {"archived": each.archived, "your_turn": is_awaited, "unread": unread}
        )
    page = page or [paragraph("text", "You are at no table yet.")]
    return Reply(page=[paragraph("title", "Your tables"), *page], data={"tables": listed})


@command("/games", "List the games and variants that this server has.", "Tables")
async def games(visitor: Visitor, rest: str) -> Reply:
    await visitor.lobby.reread_rules()
    library, page, listed = visitor.lobby.rule_sets.library, [paragraph("title", "Games")], {}
    for name, game in library.games.items():
        variants = library.variants_of(name)
        page += [paragraph("heading", f"{game.title}: /new {name}"), paragraph("text", game.help)]
        page += [paragraph("entry", f"{each.title}. {each.help}", each.name) for each in variants]
        listed[name] = [each.name for each in variants]
    return Reply(page=page, data={"games": listed})


@command("/lobby", "Step out to the lobby. Your seat is kept.", "Tables")
async def to_lobby(visitor: Visitor, rest: str) -> Reply:
    await visitor.step_out()
    return Reply()


@command("/quit", "Disconnect. Your seat is kept.", "Tables")
async def quit_visit(visitor: Visitor, rest: str) -> Reply:
    await visitor.note_all_read()
    return Reply(request="quit")


def _code_and_role(typed: list[str]) -> tuple[str, str]:
    """The code may be in a whole ssh line, or have spaces for hyphens, as it was heard."""
    if not typed:
        raise misused("join")
    for index, word in enumerate(typed):
        if "@" in word:
            return word.partition("@")[0], "".join(typed[index + 1 :][:1])
    has_role = len(typed) > 1 and re.fullmatch("[A-Za-z_]+", typed[-1])
    return (" ".join(typed[:-1]), typed[-1]) if has_role else (" ".join(typed), "")


def _keywords(visitor: Visitor) -> set[str]:
    library = visitor.lobby.rule_sets.library
    return {*library.games, *(each.name for each in library.variants.values())}


async def _rules(visitor: Visitor, name: str, names: list[str]) -> RuleSet:
    await visitor.lobby.reread_rules()
    library = visitor.lobby.rule_sets.library
    if not names:
        raise Refusal(
            "command", f"Which game? {series((f'/{name} {g}' for g in library.games), 'or')}"
        )
    game = library.game(names[0])
    variants = (library.variant(game.name, each) for each in names[1:])
    return RuleSet(game, tuple(dict.fromkeys(variants)))


async def _clear_old_practice(visitor: Visitor, latest: Table) -> None:
    """Only one that was merely looked at, and so is no loss."""
    store = visitor.lobby.store
    with suppress(StoreError):
        own = {each.id for each in await store.summaries(visitor.person.id)} - {latest.record.id}
        for id in own.intersection(await store.practice_tables(played=False) if own else ()):
            if not (id in visitor.lobby.tables and visitor.lobby.tables[id].attendees):
                await visitor.lobby.delete_when_free(id)


def _opened(visitor: Visitor, table: Table) -> Reply:
    visitor.enter(table)
    visitor.missed_after = table.record.lines
    return _seated(visitor, table)


def _seated(visitor: Visitor, table: Table, advice: str = "") -> Reply:
    member = table.record.member(visitor.person.id)
    data = {"code": table.record.code, "you": member.name if member else None}
    return Reply(
        text=words(advice),
        data=data | ({"rejoin": visitor.rejoin_token} if visitor.rejoin_token else {}),
    )
