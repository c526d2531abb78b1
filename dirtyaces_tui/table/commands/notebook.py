"""The notebook: writing entries, showing them to the table, and carrying them in a file."""

from __future__ import annotations

import re

from attrs import evolve

from dirtyaces_tui.engine.public.errors import Refusal
from dirtyaces_tui.engine.public.phrases import Paragraph, paragraph, plain, words
from dirtyaces_tui.engine.public.tokens import unquoted
from dirtyaces_tui.english import series
from dirtyaces_tui.language.diagnostics import RulesError
from dirtyaces_tui.language.parse.encoding import read_text
from dirtyaces_tui.matching import folded
from dirtyaces_tui.table.commands import talk
from dirtyaces_tui.table.commands.registry import misused, turn_command, visitor_command
from dirtyaces_tui.table.live import history
from dirtyaces_tui.table.live.moves import check_open
from dirtyaces_tui.table.live.recap import excerpt
from dirtyaces_tui.table.log import NOTES, Entry, Line, as_paragraph, lead_in, line_as_json
from dirtyaces_tui.table.markdown_text import escaped, escaped_prose, quoted_block
from dirtyaces_tui.table.notebook import markdown_file, writing
from dirtyaces_tui.table.notebook.entries import told_text, view_of
from dirtyaces_tui.table.sanitize import checked_title
from dirtyaces_tui.table.store.records import NotebookEntry
from dirtyaces_tui.table.views import EntryView, Reply
from dirtyaces_tui.table.visitor import Turn, Visitor

_NOTES_LISTED = 20
_NAMES_LISTED = 6
_NOTES_HEADING = "Notes from the story"
_SCENE = re.compile("scene ?[:：] *", re.IGNORECASE)
# Not the one in a time or a link.
_COLON = re.compile(r"：|(?<!\d):(?!//)|:(?![\d/])")


@visitor_command(
    "/notebook [NAME]", "List the notebook, or read an entry.", "Notebook", "table", "entries"
)
async def notebook(visitor: Visitor, rest: str) -> Reply:
    if rest:
        if reply := look_up(visitor, rest):
            return reply
        raise _no_such_entry()
    person = visitor.person.id
    entries = [view_of(each, person) for each in visitor.own_table().notebook.seen_by(person)]
    notes = await history.search(visitor.own_table(), visitor.reader(), "", _NOTES_LISTED, NOTES)
    page = [paragraph("title", "Notebook")]
    for title, is_shown in (("Shown to the table", True), ("Only you see these", False)):
        listed = [each for each in entries if each.is_shown == is_shown and each.text]
        page += [paragraph("heading", title)] if listed else []
        page += [paragraph("entry", _marks(e) + excerpt(e.text), e.name) for e in listed]
    if notes:
        title = "The latest notes (/notes has more)" if len(notes) == _NOTES_LISTED else "Notes"
        page += [paragraph("heading", title), *map(as_paragraph, notes)]
    advice = "To write or edit: /entry NAME: TEXT. Then /reveal, /hide, /pin or /erase NAME."
    page.append(paragraph("text", f"{advice} /export shows how to carry them in a file."))
    data = {"entries": [e._asdict() for e in entries], "notes": list(map(line_as_json, notes))}
    return Reply(page=page, data=data)


def look_up(visitor: Visitor, name: str) -> Reply | None:
    """The page for the entries of that name that they may see, if there are any."""
    person, page = visitor.person.id, list[Paragraph]()
    found = visitor.own_table().notebook.matching(person, _bare(name))
    entries = [view_of(each, person) for each in found]
    for entry in entries:
        page.append(paragraph("heading" if page else "title", entry.name))
        page += [paragraph("text", line) for line in entry.text.split("\n") if line]
        seen = f"Shown by {entry.writer}." if entry.is_shown else "Only you see this."
        page.append(paragraph("text", f"({_marks(entry)}{seen})"))
    return Reply(page=page, data={"entries": [e._asdict() for e in entries]}) if page else None


@turn_command(
    "/entry NAME: TEXT",
    "Write an entry that only you see. A name alone brings one back to edit. "
    "To prepare a scene: /entry Scene: TITLE: TEXT",
    "Notebook",
    completes="entries",
    takes_prose=True,
)
async def write_entry(turn: Turn, rest: str) -> Reply:
    table, person = turn.table, turn.member.person
    own = table.notebook.own(person)
    prefix = _SCENE.match(rest)
    name, text = _name_and_text(rest[prefix.end() :] if prefix else rest, own)
    if not name:
        raise misused("entry")
    if not text:
        return _to_edit(turn, name)
    check_open(table)
    earlier = next((each for each in own if folded(each.name) == folded(name)), None)
    if earlier is None:
        name = checked_title(name, table.limits)
        entry = writing.typed_entry(own, turn.member, name, text, bool(prefix))
    elif prefix and not earlier.is_scene:
        raise Refusal("name", f"{earlier.name} is not a scene. Give the scene another title.")
    else:
        entry = evolve(earlier, text=text, writer=turn.name)
    writing.check_room([*(each for each in own if each is not earlier), entry], table.limits)
    _write(turn, [entry])
    if entry.is_shown:
        turn.change.announce(f"{turn.name} edits {entry.name} in the notebook.")
    seen = "Everyone sees it." if entry.is_shown else f"Only you see it, until: /reveal {name}"
    if earlier is None or earlier.text in text:
        return Reply.saying(f"{entry.name} is in your notebook. {seen}")
    # They may have meant to add to it, or forgotten that it was there.
    return Reply.saying(f"{entry.name} is rewritten. It used to say: {earlier.text}")


@turn_command(
    "/reveal NAME",
    "Show an entry to the table. A prepared scene is started, and its text told.",
    "Notebook",
    completes="entries",
)
async def reveal(turn: Turn, rest: str) -> None:
    table, (name, is_sure) = turn.table, _name_and_whether_sure(turn, rest)
    entry = _one_named(turn, "reveal", name)
    check_open(table)
    if entry.is_shown:
        raise Refusal("table", f"{entry.name} is shown already.")
    # "Krell" also finds "Krell's secret".
    if not is_sure and folded(_bare(name)) != folded(entry.name):
        raise Refusal("name", f"This shows everyone {entry.name}.", confirmable=True)
    if entry.is_scene:
        await _start_scene(turn, entry)
    elif any(each.is_shown for each in table.notebook.named(entry.owner, entry.name)):
        raise Refusal("name", f"Someone else has shown an entry called {entry.name}.")
    else:
        turn.change.written.append(evolve(entry, is_shown=True))
        # The words stay out of the story, so that they are in one place to be erased.
        notice = f"{turn.name} shows {entry.name}. To read it: /notebook {entry.name}"
        turn.change.announce(notice, is_moment=True)


@turn_command("/hide NAME", "Make an entry private again.", "Notebook", completes="entries")
async def hide(turn: Turn, rest: str) -> Reply:
    entry = _one_named(turn, "hide", rest, or_shown=True)
    if not entry.is_shown:
        raise Refusal("table", f"Only you see {entry.name} as it is.")
    turn.change.written.append(evolve(entry, is_shown=False, is_pinned=False))
    return Reply.saying(f"{entry.name} is private again.")


@turn_command(
    "/pin NAME",
    "Keep an entry in view: for everyone once it is shown, and for you until then.",
    "Notebook",
    completes="entries",
)
async def pin(turn: Turn, rest: str) -> Reply:
    entry = _one_named(turn, "pin", rest, or_shown=True)
    check_open(turn.table)
    most = turn.table.limits.pinned_entries
    if not entry.is_pinned and len(turn.table.notebook.digest(turn.member.person).pinned) >= most:
        raise Refusal("limit", f"The limit is {most:,} pinned entries. /unpin one first.")
    turn.change.written.append(evolve(entry, is_pinned=True))
    return Reply.saying(f"{entry.name} is pinned, for {'all' if entry.is_shown else 'you alone'}.")


@turn_command("/unpin NAME", "Stop keeping an entry in view.", "Notebook", completes="entries")
async def unpin(turn: Turn, rest: str) -> Reply:
    entry = _one_named(turn, "unpin", rest, or_shown=True)
    turn.change.written.append(evolve(entry, is_pinned=False))
    return Reply.saying(f"{entry.name} is not pinned.")


@turn_command("/erase NAME", "Erase an entry of yours for good.", "Notebook", completes="entries")
async def erase(turn: Turn, rest: str) -> Reply:
    name, is_sure = _name_and_whether_sure(turn, rest)
    entry = _one_named(turn, "erase", name)
    if not is_sure:
        raise Refusal("table", f"This erases {entry.name} for good.", confirmable=True)
    turn.change.erased.append(entry.id)
    return Reply.saying(f"{entry.name} is erased.")


async def as_file(visitor: Visitor) -> str:
    """Their own entries, and then the notes that they can read."""
    entries = visitor.own_table().notebook.own(visitor.person.id)
    notes = await _notes_as_markdown(visitor)
    parts = [markdown_file.file_of(entries)]
    if notes:
        parts.append(f"{'#' * writing.top_level(entries)} {_NOTES_HEADING}\n\n{notes}\n")
    return "\n".join(filter(None, parts))


async def bring_in(visitor: Visitor, data: bytes) -> Reply:
    """It shows nothing and erases nothing."""
    table = visitor.own_table()
    try:
        text = read_text("notebook", data)
    except RulesError as error:
        mistake = error.diagnostics[0]
        raise Refusal("command", f"{mistake.message} {mistake.fix}") from None
    sections = await table.rule_sets.off_loop(
        None, lambda: markdown_file.sections_of(text, table.limits.notebook_entries)
    )
    if not sections:
        raise Refusal("command", "That file is empty, so nothing was changed.")
    # The story still has its own notes.
    notes = await _notes_as_markdown(visitor)
    sections = [s for s in sections if s.name != _NOTES_HEADING or s.text not in notes]
    async with visitor.turn() as turn:
        check_open(table)
        before = {each.id: each for each in table.notebook.own(turn.member.person)}
        own, longest = [*before.values()], table.limits.title_length
        after = await table.work_aside(lambda: writing.merged(own, turn.member, sections, longest))
        writing.check_room(after, table.limits)
        _write(turn, [each for each in after if each != before.get(each.id)])
    return Reply.saying(_report(before, after))


def _report(before: dict[str, NotebookEntry], after: list[NotebookEntry]) -> str:
    new = [each for each in after if each.id not in before]
    changed = [each for each in after if each.id in before and each.text != before[each.id].text]
    told = [
        f"Entries: {len(new):,} new, {len(changed):,} changed, {len(after):,} in all. "
        "Nothing was shown to the table."
    ]
    for lead, entries in (
        ("Prepared scenes", [each for each in new if each.is_scene]),
        ("Renamed, to be told apart", [each for each in new if each.name_in_file]),
        ("Changed, and so private again", [e for e in changed if before[e.id].is_shown]),
    ):
        told += [f"{lead}: {_some_names(entries)}."] if entries else []
    return "\n".join(told)


async def _notes_as_markdown(visitor: Visitor) -> str:
    table = visitor.own_table()
    notes = await history.search(table, visitor.reader(), "", history.last_number(table), NOTES)
    return "\n\n".join(map(_note_as_markdown, notes))


def _note_as_markdown(note: Line) -> str:
    return quoted_block(f"**{escaped(lead_in(note))}** {escaped_prose(plain(note.text))}")


def _write(turn: Turn, entries: list[NotebookEntry]) -> None:
    """They are paid for as the notes that they are like."""
    texts = (words(each.heading + each.text) for each in entries)
    turn.visitor.pay_for([Entry(0, 0, "note", text) for text in texts])
    turn.change.written += entries


async def _start_scene(turn: Turn, entry: NotebookEntry) -> None:
    """The entry stays private, and what is told is a line like any other, to amend or retract."""
    if turn.member.person not in turn.table.keepers():
        raise Refusal("role", "Only whoever runs the table can start a scene.")
    await talk.scene(turn, entry.name)
    if text := told_text(entry):
        turn.change.add("say", words(text), author=entry.owner, speaker=turn.name)


def _to_edit(turn: Turn, name: str) -> Reply:
    if not turn.table.notebook.matching(turn.member.person, name):
        raise Refusal("command", "Put a colon after the name: /entry NAME: TEXT")
    entry = _one_named(turn, "entry", name)
    line = f"/table entry {entry.name}: {entry.text}"
    if len(line) > turn.table.limits.message_length:
        raise Refusal("limit", "That is too long for the input line. /export shows another way.")
    return Reply(text=words(f"Send it again, mended: {line}"), request="fill", line=line)


def _one_named(turn: Turn, verb: str, typed: str, or_shown: bool = False) -> NotebookEntry:
    """Of their own. With `or_shown`, whoever runs the table may also name another's."""
    person = turn.member.person
    if not typed:
        raise misused(verb)
    found = turn.table.notebook.matching(person, _bare(typed))
    if not found:
        raise _no_such_entry()
    if len({folded(each.name) for each in found}) > 1:
        raise Refusal("name", f"Which one? There are {_some_names(found)}.")
    may_tend = or_shown and person in turn.table.keepers()
    allowed = [each for each in found if each.owner == person or may_tend]
    if not allowed:
        raise Refusal("role", f"{found[0].name} is {found[0].writer}'s entry.")
    return min(allowed, key=lambda each: not (or_shown and each.is_shown))


def _name_and_whether_sure(turn: Turn, typed: str) -> tuple[str, bool]:
    """A name may itself end with the mark that confirms."""
    if typed.endswith(" !") and not turn.table.notebook.named(turn.member.person, typed):
        return typed.removesuffix(" !"), True
    return typed, False


def _name_and_text(typed: str, own: list[NotebookEntry]) -> tuple[str, str]:
    """A name with a colon in it needs quotes, unless it is one of theirs already."""
    if found := re.match(r'["“]([^"“”\n]+)["”]\s*(?:[:：]|$)', typed):
        return found[1].strip(), typed[found.end() :].strip()
    first, names = typed.partition("\n")[0], {folded(each.name) for each in own}
    colons = [found.start() for found in _COLON.finditer(first)]
    known = [end for end in [*colons, len(first)] if folded(first[:end]) in names]
    end = known[-1] if known else colons[0] if colons else len(first)
    return " ".join(first[:end].split()), typed[end + 1 :].strip()


def _bare(name: str) -> str:
    return unquoted(name) if re.fullmatch('["“].*["”]', name) else name


def _marks(entry: EntryView) -> str:
    return ("Scene. " if entry.is_scene else "") + ("Pinned. " if entry.is_pinned else "")


def _some_names(entries: list[NotebookEntry]) -> str:
    names, more = [each.name for each in entries[:_NAMES_LISTED]], len(entries) - _NAMES_LISTED
    return series([*names, f"{more:,} more"] if more > 0 else names)


def _no_such_entry() -> Refusal:
    return Refusal("name", "You can see no entry of that name. /notebook lists them.")
