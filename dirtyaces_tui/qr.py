"""A link as a QR code, for a phone's camera."""

from functools import lru_cache


@lru_cache(maxsize=64)
def qr_modules(link: str, border: int = 4) -> tuple[tuple[bool, ...], ...]:
    """Row by row, with its light border. True is dark."""
    # Here, since only a server with a page has links.
    import segno

    rows = segno.make_qr(link, error="L").matrix_iter(border=border)
    return tuple(tuple(map(bool, row)) for row in rows)
