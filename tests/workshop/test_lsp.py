"""`dirtyaces lsp`, as an editor speaks to it."""

import asyncio
import sys
from pathlib import Path

import pytest_lsp
from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pytest_lsp import ClientServerConfig, LanguageClient, client_capabilities

COMMAND = [str(Path(sys.executable).with_name("dirtyaces")), "lsp"]
VARIANT = """\
variant mine of dirty_aces "Mine"\r
extend action gotcha\r
  tell "🤠 {me.chip}"\r
  set me.chips -= starting_chips\r
"""


@pytest_lsp.fixture(config=ClientServerConfig(server_command=COMMAND))
async def client(lsp_client: LanguageClient):
    await lsp_client.initialize_session(lsp.InitializeParams(client_capabilities("neovim")))
    yield
    await lsp_client.shutdown_session()


async def mistakes(client, uri):
    async with asyncio.timeout(60):
        await client.wait_for_notification(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    return list(client.diagnostics[uri])


async def opened(client, path, text):
    item = lsp.TextDocumentItem(path.as_uri(), "rules", 1, text)
    client.text_document_did_open(lsp.DidOpenTextDocumentParams(item))
    return await mistakes(client, item.uri)


async def test_a_file_that_was_never_saved_is_checked_completed_and_looked_up(client, tmp_path):
    path = tmp_path / "my rule.rules"
    file = lsp.TextDocumentIdentifier(path.as_uri())
    [mistake] = await opened(client, path, VARIANT)
    assert "Did you mean `chips`?" in mistake.message
    # Neovim counts in bytes.
    assert mistake.range == lsp.Range(lsp.Position(2, 17), lsp.Position(2, 21))

    offered = await client.text_document_completion_async(
        lsp.CompletionParams(file, mistake.range.end)
    )
    assert "chips" in [each.label for each in offered]
    hover = await client.text_document_hover_async(lsp.HoverParams(file, lsp.Position(3, 20)))
    assert "setting starting_chips: number" in hover.contents.value
    asked = lsp.DefinitionParams(file, lsp.Position(1, 15))
    declared, _ = await client.text_document_definition_async(asked)
    lines = Path(to_fs_path(declared.uri)).read_text("utf-8").splitlines()
    assert lines[declared.range.start.line].startswith("action gotcha")

    mend = lsp.TextDocumentContentChangePartial(mistake.range, "chips")
    changed = lsp.VersionedTextDocumentIdentifier(version=2, uri=file.uri)
    client.text_document_did_change(lsp.DidChangeTextDocumentParams(changed, [mend]))
    assert await mistakes(client, file.uri) == []


async def test_one_file_of_a_folder_is_checked_with_the_rest_of_its_game(client, tmp_path):
    (tmp_path / "game.rules").write_text('game inn "Inn"\nrole guest: 1 seat\ndefine a = rate\n')
    prices = tmp_path / "prices.rules"
    prices.write_text("define rate = 1\n")
    assert await opened(client, prices, "define rate = 2\n") == []
    [mistake] = await opened(client, prices, "define fare = 2\n")
    assert "game.rules:3:12" in mistake.message
