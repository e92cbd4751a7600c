"""A web address as a QR code."""

import segno

from battle.common.refusal import Refusal

# A longer address would make a QR code too fine for one phone to read off another's screen.
MAX_PAGE_LENGTH = 200


def clean_page(typed: str) -> str:
    page = typed.strip().partition("#")[0]
    is_url = page.lower().startswith(("http://", "https://")) and page.isprintable()
    if not is_url or len(page.encode()) > MAX_PAGE_LENGTH:
        raise Refusal(
            "bad_page", f"`page` is an http or https address of up to {MAX_PAGE_LENGTH} bytes."
        )
    return page


def qr_rows(url: str) -> list[str]:
    """The rows of the QR code, including its margin. A dark module is "#", and a light one "."."""
    return ["".join(".#"[dark] for dark in row) for row in segno.make_qr(url).matrix_iter()]
