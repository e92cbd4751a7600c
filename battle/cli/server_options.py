"""The options that `play` and `check` share."""

import argparse
from pathlib import Path

from battle.coop.client.tls import Trust, load_trust


def add_tls_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--tls", action="store_true", help="connect with TLS, verifying the chain and the host name"
    )
    parser.add_argument(
        "--ca",
        type=Path,
        metavar="FILE",
        help="trust the certificates in this PEM file, not the system's (implies --tls)",
    )


def chosen_trust(arguments: argparse.Namespace) -> Trust | None:
    return load_trust(arguments.ca) if arguments.tls or arguments.ca else None
