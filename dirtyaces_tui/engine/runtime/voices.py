"""The name that a seat speaks under. It is public, so it is worked out as a spectator would."""

from __future__ import annotations

import re
from functools import lru_cache

from dirtyaces_tui.engine.model.pieces import SPECTATORS, Hidden, Seat
from dirtyaces_tui.engine.public.errors import Fault
from dirtyaces_tui.engine.public.phrases import UNKNOWN, words
from dirtyaces_tui.engine.runtime.run import Run
from dirtyaces_tui.language import limits
from dirtyaces_tui.matching import folded

# With these, a voice could end the lead-in that it stands in and pass for other text.
_PUNCTUATION = re.compile(r"[:()\[\]：﹕︓꞉∶（）﹙﹚［］]")


@lru_cache(maxsize=256)
def as_voice(text: str) -> str:
    return " ".join(_PUNCTUATION.sub(" ", text).split())[: limits.VOICE_LENGTH].rstrip()


def voice_of(run: Run, seat: Seat) -> str:
    """Empty if it has none, or one that a spectator could not work out."""
    formula = run.program.voices.get(seat.role)
    if formula is None:
        return ""
    public = Run(run.program, run.state, SPECTATORS)
    public.fuel, public.depth, public.cache = run.fuel, run.depth, run.cache
    try:
        text = public.recall(("voice", seat), formula, {"it": seat}) or ""
    except Hidden:
        text = ""
    except Fault as fault:
        run.survive(fault)
        text = ""
    run.fuel = min(run.fuel, public.fuel)
    run.sources |= public.sources
    return "" if UNKNOWN in words(text) else as_voice(text)


def name_in_story(run: Run, seat: Seat) -> str:
    """Its voice, with the person's name too if it could be taken for another seat."""
    voice = voice_of(run, seat)
    if not voice:
        return ""
    others = [each for each in run.state.seats if each is not seat]
    taken = [name for each in others for name in (each.name, each.role, voice_of(run, each))]
    return f"{voice} ({seat.name})" if folded(voice) in map(folded, taken) else voice
