"""Works out which games and variants a path or a name on the command line stands for."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from dirtyaces_tui.language.checker import load
from dirtyaces_tui.language.diagnostics import Diagnostic, RulesError, suggest
from dirtyaces_tui.language.library import (
    Library,
    Listing,
    NotFound,
    is_rule_file,
    sources_of,
)
from dirtyaces_tui.language.parser import parse
from dirtyaces_tui.language.rulebook import Rulebook


@frozen
class Target:
    game: Listing
    variants: tuple[Listing, ...] = ()

    @property
    def title(self) -> str:
        return " with ".join(
            filter(None, [self.game.name, ", ".join(each.name for each in self.variants)])
        )

    def load(self, *, examples: bool = False) -> Rulebook:
        """A variant's examples are its own: its game's may rightly fail under it."""
        own = sources_of(self.variants or [self.game]) if examples else ()
        return load(self.game.sources, sources_of(self.variants), examples_of=own)


class Desk:
    """The shipped games, with whatever an author names laid over them."""

    def __init__(self) -> None:
        self.library = Library.shipped()
        self.problems: list[Diagnostic] = []

    def targets(self, names: Sequence[str]) -> list[Target]:
        """Each game by itself, and each variant on its game."""
        targets = []
        for listing in [listing for name in names for listing in self._listings(name)]:
            try:
                targets.append(self._target(listing))
            except RulesError as error:
                self.problems += error.diagnostics
        return list(dict.fromkeys(targets))

    def one(self, name: str, variants: Sequence[str] = ()) -> Target:
        """A game with variants, each given by name or by path. Raises RulesError or NotFound."""
        listings = self._listings(name)
        games = [each for each in listings if each.base is None] or listings
        if len(games) > 1:
            raise NotFound(f"{name} holds several: {', '.join(each.name for each in games)}.")
        target = self._target(games[0]) if games else None
        added = [each for word in variants if target for each in self._variant(target, word)]
        if self.problems or target is None:
            raise RulesError(self.problems)
        return Target(target.game, tuple(dict.fromkeys([*target.variants, *added])))

    def _variant(self, target: Target, name: str) -> list[Listing]:
        if (target.game.name, name) not in self.library.variants and _is_path(name):
            return self._listings(name)
        return [self.library.variant(target.game.name, name)]

    def _listings(self, name: str) -> list[Listing]:
        path, library = Path(name), self.library
        if not path.exists():
            if _is_path(name):
                near = [str(each) for each in path.parent.glob("*")] if path.parent.is_dir() else []
                raise NotFound(
                    f"There is no file or folder {name}. {suggest(name, near, ' ')}".strip()
                )
            variants = [each for each in library.variants.values() if each.name == name]
            return variants if variants and name not in library.games else [library.game(name)]
        if path.is_file() and (game := self._game_around(path)):
            return [game]
        before = len(library.problems)
        found = library.add(path)
        self.problems += library.problems[before:]
        if not found and len(library.problems) == before:
            raise NotFound(f"There are no .rules files in {name}.")
        for base in {each.base for each in found} - {None, *(each.name for each in found)}:
            self._look_beside(path, base or "")
        return found

    def _game_around(self, file: Path) -> Listing | None:
        """In a folder that holds one game, any of its files stands for the whole game."""
        own = Library().add(file)
        if own and own[0].base is not None:
            return None
        for folder in _folders_above(file)[: 1 if own else 2]:
            files = filter(is_rule_file, sorted(folder.glob("*")))
            games = {each.name for one in files for each in Library().add(one) if each.base is None}
            if len(games) != 1 or (own and not _is_named_for(folder, file, own[0].name)):
                continue
            for game in Library().add(folder):
                if game.base is None and file.resolve() in [
                    Path(s.name).resolve() for s in game.sources
                ]:
                    self.library.games[game.name] = game
                    return game
        return None

    def _look_beside(self, path: Path, game: str) -> None:
        """A variant's game may be in its folder, or the one above."""
        for folder in _folders_above(path):
            for file in filter(is_rule_file, sorted(folder.glob("*"))):
                found = Library().add(file)
                if found and found[0].base is None and found[0].name == game:
                    self.library.games[game] = self._game_around(file) or found[0]
                    return

    def _target(self, listing: Listing) -> Target:
        if listing.base is None:
            return Target(listing)
        if listing.base in self.library.games:
            return Target(self.library.games[listing.base], (listing,))
        source = listing.sources[0]
        header = parse(source).header
        place = header.base.place if header and header.base else source.place()
        fix = suggest(listing.base, self.library.games)
        raise RulesError([Diagnostic(place, f"There is no game called `{listing.base}`.", fix)])


def _is_path(name: str) -> bool:
    return "/" in name or "\\" in name or "." in name


def _folders_above(path: Path) -> list[Path]:
    parent = path.parent
    return [
        parent,
        parent / ".." if parent == parent.parent or parent.name == ".." else parent.parent,
    ]


def _is_named_for(folder: Path, file: Path, game: str) -> bool:
    """Otherwise a game in one file would swallow whatever lies beside it, as in Downloads."""
    return folder.resolve().name == game or file.name.startswith("game.")
