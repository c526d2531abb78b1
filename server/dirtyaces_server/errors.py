"""What the server raises. Each message is a sentence fit to show as it is."""

import os


class StartupError(Exception):
    """The server cannot start, for a reason that its host can put right."""


class UploadError(Exception):
    """An upload was too large, or did not all arrive."""


def cannot_listen(host: str, port: int, error: OSError) -> StartupError:
    # asyncio's own message repeats the address. A failed look-up has a negative number.
    why = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
    return StartupError(f"Cannot listen on {host} port {port}: {why or error}.")
