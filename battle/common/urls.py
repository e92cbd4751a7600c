"""The URLs of servers, which may hold passwords."""

from urllib.parse import SplitResult, quote, urlsplit


def split_url(url: str) -> SplitResult:
    """As `urlsplit`, which alone would take a [ in a password for the start of an IPv6 address."""
    credentials, at, rest = url.rpartition("@")
    return urlsplit(quote(credentials, safe="%:/?#@") + at + rest)


def is_server_url(url: str, schemes: tuple[str, ...]) -> bool:
    """False too for a password with a bare @, /, ? or #, part of which would pass for the host."""
    try:
        parts = split_url(url)
        _ = parts.port if "," not in parts.netloc.rpartition("@")[2] else None
    except ValueError:
        return False
    return (
        url.startswith(tuple(f"{scheme}://" for scheme in schemes))
        and url.count("@") == parts.netloc.count("@") <= 1
    )


def without_secrets(url: str) -> str:
    """For the log. A password can be in the query too."""
    parts = split_url(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
