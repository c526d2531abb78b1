"""No byte sent to anyone, in any mode, holds a card or a whisper that is hidden from them."""

import re

from dirtyaces_tui.engine.faces import FACES

ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]")
PAGES = ("/look", "/moves", "/history 99", "/search quinc", "/notes", "/why", "/rules", "/who")


class Watcher:
    """One person, connected in every mode at once. It keeps every byte."""

    def __init__(self, server, name, code):
        self._server, self._name, self._code = server, name, code
        self._earlier = ""
        self._connect()

    def _connect(self):
        server, login = self._server, {"login": self._code}
        self.json, self.lines = server.json(self._name, **login), server.lines(self._name, **login)
        self.screen = server.terminal(self._name, size=(120, 40), **login)
        self.json.event("table")
        self.lines.wait_for("At the table")
        self.screen.wait_for("Type to speak")

    def reconnect(self):
        self._earlier = self.everything()
        for client in (self.json, self.lines, self.screen):
            client.close()
        self._connect()

    def everything(self):
        """Having first asked for all that can be asked for."""
        marker = f"marker{len(self._earlier)}"
        for line in PAGES:
            self.json.send(line)
            self.lines.write(line)
        self.lines.write(f"/note {marker}")
        self.lines.wait_for(marker)
        self.json.event("line", text=marker)
        self.screen.wait_for(marker)
        story = self._server.run(self._name, f"export {self._code}").stdout
        streams = (self.json.received, self.lines.received, self.screen.received)
        text = "\n".join([self._earlier, story, *(each.decode() for each in streams)])
        return ESCAPES.sub("", text)


def mentioned(cards, text):
    def is_in(face):
        spellings = "|".join(map(re.escape, (face.code, face.symbol, face.words)))
        return re.search(rf"(?<![A-Za-z0-9])({spellings})(?![A-Za-z0-9])", text)

    return {card for card in cards if is_in(FACES[card])}


def held(client):
    view = client.look()
    fields = next(seat["fields"] for seat in view["seats"] if seat["name"] == view["you"])
    return {*fields["hand"], *fields["tucked"]}


def test_through_joins_reconnects_undo_and_export_nobody_is_sent_what_is_hidden(server):
    code, [dee, ann, bo] = server.table("parlour", "dee", "ann", "bo")
    server.json("cy").do(f"/join {code} spectator")
    watchers = {name: Watcher(server, name, code) for name in ("dee", "ann", "cy")}
    bo.do("/draw", f"/tuck {min(held(bo))}", "/whisper dee quince", "/note quincunx")
    ann.do("/draw")
    known = {"ann": held(ann), "bo": held(bo), "dee": set(), "cy": set()}
    dee.do("/undo")
    late = server.json("di")
    late.do(f"/join {code}")
    played = min(held(late))
    late.do(f"/play {played}")
    bo.send("/stumble")
    ann.send("/stumble")
    dee.do("/poll", "/answer bo")
    for watcher in watchers.values():
        watcher.reconnect()
    deck = {code for code, face in FACES.items() if face.suit}
    for name, watcher in watchers.items():
        text = watcher.everything()
        assert mentioned(deck, text) == known[name] | {played}, name
        assert ("quince" in text, "quincunx" in text) == (name == "dee", False)
    assert mentioned(deck, ESCAPES.sub("", watchers["ann"].screen.received.decode())) >= held(ann)
