"""`dirtyaces lsp`: the checker and the index of names, for any editor."""

from __future__ import annotations

import asyncio
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.workspace import TextDocument

from dirtyaces_tui.data import SHIPPED_RULES
from dirtyaces_tui.engine.game import compile_rules
from dirtyaces_tui.language.diagnostics import Diagnostic, RulesError
from dirtyaces_tui.language.library import sources_of
from dirtyaces_tui.language.name_index import Declared, NameIndex
from dirtyaces_tui.language.parse.encoding import read_source
from dirtyaces_tui.language.source import Place, Source
from dirtyaces_tui.workshop.targets import Desk, Target

# Only the last of a burst of letters is checked.
_PAUSE_SECONDS = 0.05
server = LanguageServer("dirtyaces", version("dirtyaces-tui"))


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
async def changed(params: lsp.DidOpenTextDocumentParams | lsp.DidChangeTextDocumentParams) -> None:
    await asyncio.sleep(_PAUSE_SECONDS)
    document = server.workspace.get_text_document(params.text_document.uri)
    if document.version == params.text_document.version:
        _publish(document)


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def saved(params: lsp.DidSaveTextDocumentParams) -> None:
    """Each file is checked beside the others as they are on the disk, which has now changed."""
    for document in server.workspace.text_documents.values():
        _publish(document)


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: lsp.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(uri, []))


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    index, source, offset = _asked_about(params.text_document.uri, params.position)
    return [
        lsp.CompletionItem(word, detail=each.heading, documentation=each.summary or None)
        for word, each in index.completions(source, offset)[1].items()
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def hover(params: lsp.HoverParams) -> lsp.Hover | None:
    index, source, offset = _asked_about(params.text_document.uri, params.position)
    text = "\n\n".join(map(_shown, index.meanings(source, offset)))
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, text)) if text else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def definition(params: lsp.DefinitionParams) -> list[lsp.Location]:
    index, source, offset = _asked_about(params.text_document.uri, params.position)
    found = index.meanings(source, offset)
    return [_location(each.place) for each in found if each.kind != "function"]


def _shown(declared: Declared) -> str:
    return declared.heading if declared.kind == "value" else declared.text


def _asked_about(uri: str, position: lsp.Position) -> tuple[NameIndex, Source, int]:
    """The text is left just as the editor has it, so that its places are the editor's."""
    document = server.workspace.get_text_document(uri)
    source = Source(document.path, document.source)
    others = []
    with suppress(RulesError):
        target = _target(document)
        others = [s for s in sources_of([target.game, *target.variants]) if s.name != source.name]
    return NameIndex([*others, source]), source, document.offset_at_position(position)


def _target(document: TextDocument) -> Target:
    source = read_source(document.path, document.source.encode(errors="replace"))
    return Desk().unsaved(Path(document.path), source)


def _publish(document: TextDocument) -> None:
    mistakes: list[Diagnostic] = []
    try:
        compile_rules(_target(document).load(examples=True), playable=False)
    except RulesError as error:
        mistakes = error.diagnostics
    found = [_diagnostic(document, each) for each in mistakes]
    params = lsp.PublishDiagnosticsParams(document.uri, found, document.version)
    server.text_document_publish_diagnostics(params)


def _diagnostic(document: TextDocument, mistake: Diagnostic) -> lsp.Diagnostic:
    """One in another file stops this one from loading too, so it is shown at the top."""
    message, related = f"{mistake.message} {mistake.fix}".strip(), list(mistake.related)
    where = lsp.Range(lsp.Position(0, 0), lsp.Position(0, 1))
    if mistake.place.source.name == document.path:
        where = _location(mistake.place).range
    else:
        message = f"{mistake.place}: {message}"
        related.insert(0, (mistake.place, mistake.message))
    return lsp.Diagnostic(
        range=where,
        message=message,
        severity=lsp.DiagnosticSeverity.Error,
        source="dirtyaces",
        related_information=[
            lsp.DiagnosticRelatedInformation(_location(place), remark) for place, remark in related
        ],
    )


def _location(place: Place) -> lsp.Location:
    # The shipped files are named from their folder, and any other by its whole path.
    path, end = SHIPPED_RULES / place.source.name, place.source.place(place.end)
    span = lsp.Range(*(lsp.Position(each.line - 1, each.column - 1) for each in (place, end)))
    lines = place.source.text.splitlines(keepends=True) or [""]
    return lsp.Location(
        path.as_uri(), server.workspace.position_codec.range_to_client_units([*lines, ""], span)
    )
