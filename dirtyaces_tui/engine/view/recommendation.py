"""The move that an action offers a person, and what its `recommend` lines say of that move."""

from __future__ import annotations

from dirtyaces_tui.engine.model.pieces import Hidden
from dirtyaces_tui.engine.moves.command_parser import write_command
from dirtyaces_tui.engine.moves.forms import Pick, follow
from dirtyaces_tui.engine.moves.search import Found
from dirtyaces_tui.engine.public.errors import Fault
from dirtyaces_tui.engine.public.phrases import Span, words
from dirtyaces_tui.engine.public.views import Advice
from dirtyaces_tui.engine.runtime.run import Run


def offered(found: list[Found]) -> Found:
    """The best of those that keep the most defaults, which are what a person starts from."""
    return min(found, key=lambda each: each.departures)


def recommendation(run: Run, found: Found) -> Advice | None:
    """None if no `recommend` line applies to this move. `run` reads as the seat."""
    action, values = found.move.opening, found.move.choices or {}
    frame, choices = action.frame(run), []
    run.hints = []
    try:
        for line in action.form.lines:
            domain = follow(run, line, frame)
            if isinstance(line, Pick):
                frame[line.key] = values[line.key]
                if line.choice.shape != "text" and (found.departures or not line.has_default):
                    choices.append((line.name, domain.write(values[line.key])))
        action.form.recommendations(run, frame)
        spans = [span for text in run.hints if text for span in (Span("", " "), *words(text))]
        if not spans:
            return None
        # A warning is for the person to overrule.
        command = write_command(run, found.move).removesuffix(" !")
    except Hidden:
        return None
    except Fault as fault:
        run.survive(fault)
        return None
    return Advice(action.name, command, tuple(spans[1:]), tuple(choices), found.score)
