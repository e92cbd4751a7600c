"""The route /metrics. Everything is read when Prometheus asks, so a move pays nothing for it."""

from collections.abc import Iterator

from klein import Klein
from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    CollectorRegistry,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from twisted.web.iweb import IRequest

from battle.coop.server.factory import CoopFactory
from battle.web.replies import reply
from battle.web.sockets.factory import SocketFactory


class Metrics(Collector):
    def __init__(self, sockets: SocketFactory, coop: CoopFactory | None) -> None:
        self._sockets = sockets
        self._coop = coop
        self._registry = CollectorRegistry()
        self._registry.register(self)
        ProcessCollector(registry=self._registry)

    def add_route(self, app: Klein) -> None:
        app.route("/metrics", methods=["GET"])(self.metrics)

    def metrics(self, request: IRequest) -> bytes:
        return reply(request, generate_latest(self._registry), CONTENT_TYPE_PLAIN_0_0_4.encode())

    def collect(self) -> Iterator[Metric]:
        sockets, lobby = self._sockets, self._sockets.lobby
        census = lobby.listing.census()
        rooms = GaugeMetricFamily("battleship_rooms", "Open rooms", labels=["phase"])
        for phase, count in census.rooms.items():
            rooms.add_metric([phase], count)
        yield rooms
        failing = lobby.store.failing or sockets.context.coop_table.failing
        yield from _families(
            GaugeMetricFamily,
            ("websockets", "Open WebSockets", len(sockets.connections)),
            ("players_online", "Players with a WebSocket", len(lobby.connections.players)),
            ("rooms_owned", "Rooms that this process runs", len(lobby.rooms.hosts)),
            ("spectators", "Connections watching a room", census.spectators),
            ("storage_failing", "1 while the disk refuses writes", int(failing)),
        )
        yield from _families(
            CounterMetricFamily,
            ("websocket_messages", "Messages received", sockets.context.messages_received),
            ("moves", "Moves and timeouts in matches", lobby.totals.moves),
            ("matches", "Matches ended", lobby.totals.matches),
            ("room_failures", "Rooms closed as unsaveable", lobby.totals.failures),
            ("commits", "Commits to the match database", lobby.store.commits),
        )
        if self._coop is not None:
            yield from _coop_metrics(self._coop)


def _coop_metrics(coop: CoopFactory) -> Iterator[Metric]:
    diagnoses = CounterMetricFamily(
        "battleship_coop_diagnoses", "Broken co-op clients", labels=["cause"]
    )
    for cause, count in coop.totals.diagnoses.items():
        diagnoses.add_metric([cause], count)
    yield diagnoses
    yield from _families(
        GaugeMetricFamily,
        ("coop_connections", "Connections to the TCP ports", len(coop.connections)),
        ("coop_players", "Players in the co-op game", len(coop.players)),
        ("coop_names", "Names on the co-op leaderboard", len(coop.leaderboard.standings)),
    )
    yield from _families(
        CounterMetricFamily,
        ("coop_logins", "Co-op logins", coop.totals.logins),
        ("coop_shots", "Co-op shots that opened a cell", coop.totals.shots),
        ("coop_wins", "Co-op games won", coop.totals.games_won),
    )


def _families(
    kind: type[GaugeMetricFamily | CounterMetricFamily], *figures: tuple[str, str, int]
) -> list[Metric]:
    return [kind(f"battleship_{name}", meaning, value) for name, meaning, value in figures]
