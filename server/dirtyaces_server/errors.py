"""What the server raises. Each message is a sentence fit to show as it is."""


class StartupError(Exception):
    """The server cannot start, for a reason that its host can put right."""


class UploadError(Exception):
    """An upload was too large, or did not all arrive."""
