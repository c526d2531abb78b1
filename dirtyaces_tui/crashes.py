"""Describes a crash without the values involved, any of which may be somebody's hand."""

import logging
import traceback


def describe_crash(error: BaseException, *, with_messages: bool) -> str:
    """A traceback with no locals. Messages are optional, since a KeyError quotes its key."""
    if with_messages:
        return "".join(traceback.format_exception(error)).rstrip()
    chain: list[BaseException] = []
    link: BaseException | None = error
    while link is not None and link not in chain:
        chain.append(link)
        link = link.__cause__ or (None if link.__suppress_context__ else link.__context__)
    return "\n\nWhich led to:\n\n".join(
        "Traceback (most recent call last):\n"
        + "".join(traceback.format_tb(each.__traceback__))
        + type(each).__qualname__
        for each in reversed(chain)
    )


def log_crash(logger: logging.Logger, what: str, error: BaseException) -> None:
    """Only a log at debug level gets the exception's message."""
    details = describe_crash(error, with_messages=logger.isEnabledFor(logging.DEBUG))
    logger.error("%s crashed.\n%s", what, details)
