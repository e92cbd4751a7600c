"""The URLs of servers, which may hold passwords."""

from urllib.parse import SplitResult, quote, urlsplit


def split_url(url: str) -> SplitResult:
    """Like `urlsplit`, except that a [ in a password is not taken for the start of an
    IPv6 address.
    """
    credentials, at, rest = url.rpartition("@")
    return urlsplit(quote(credentials, safe="%:/?#@") + at + rest)


def is_server_url(url: str, schemes: tuple[str, ...]) -> bool:
    """Whether the URL has one of the schemes and can be parsed safely.

    A password with an unescaped @, /, ? or # fails, since part of it would be taken for the host.
    """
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
    """The URL as it may be logged: without its credentials, or its query, which can hold a
    password.
    """
    parts = split_url(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
