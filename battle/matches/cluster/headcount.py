"""How many connections each node has, for each player or for each room that is watched."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sized
from contextlib import contextmanager
from typing import Literal

from twisted.internet.interfaces import IReactorTime

from battle.matches.cluster.frames import Message
from battle.matches.cluster.mesh import HERE, Mesh, MeshEvent

# Connections are counted by their player's id, and by the code of the room that they watch.
Kind = Literal["tabs", "spectators"]


class Counted(Message, frozen=True, tag="counted"):
    kind: Kind
    counts: dict[str, int]
    # Whether these are all of the sender's counts, and not only those that have changed.
    whole: bool = False


class Headcount:
    def __init__(
        self, kind: Kind, clock: IReactorTime, mesh: Mesh, here: Mapping[str, Sized]
    ) -> None:
        self.nodes: dict[str, dict[int, int]] = {}
        self._kind = kind
        self._clock = clock
        self._mesh = mesh
        self._here = here
        self._followers: list[Callable[[str, int | None], None]] = []
        self._expected: Counter[str] = Counter()
        mesh.when(MeshEvent.GREETING, self._greet)
        mesh.when(MeshEvent.PARTED, lambda node: self.hear(node, Counted(kind, {}, whole=True)))

    def follow(self, follower: Callable[[str, int | None], None]) -> None:
        """Call `follower` with each key whose count changes.

        Its second argument is the node, if that node has just got its first connection for the key.
        """
        self._followers.append(follower)

    def total(self, key: str) -> int:
        return sum(self.nodes.get(key, {}).values())

    def recount(self, key: str) -> None:
        count = len(self._here.get(key, ())) or int(key in self._expected)
        if count != self.nodes.get(key, {}).get(HERE, 0):
            self._mesh.tell_all(Counted(self._kind, {key: count}))
            self._set(key, HERE, count)

    @contextmanager
    def expecting(self, key: str) -> Iterator[None]:
        """Count a connection that waits for its snapshot, so that the views after it come here."""
        self._expect(key, 1)
        try:
            yield
        finally:
            self._clock.callLater(0, self._expect, key, -1)

    def hear(self, node: int, news: Counted) -> None:
        earlier = self._on_node(node) if news.whole else {}
        for key, count in (dict.fromkeys(earlier, 0) | news.counts).items():
            if count != earlier.get(key):
                self._set(key, node, count)

    def tell(self, key: str, message: Message) -> None:
        for node in self.nodes.get(key, ()):
            self._mesh.tell(node, message)

    def _expect(self, key: str, more: int) -> None:
        self._expected += Counter({key: more})
        self.recount(key)

    def _on_node(self, node: int) -> dict[str, int]:
        return {key: counts[node] for key, counts in self.nodes.items() if node in counts}

    def _greet(self, node: int) -> None:
        self._mesh.tell(node, Counted(self._kind, self._on_node(HERE), whole=True))

    def _set(self, key: str, node: int, count: int) -> None:
        counts = self.nodes.setdefault(key, {})
        is_first = count and node not in counts
        counts[node] = count
        if not count:
            del counts[node]
            if not counts:
                del self.nodes[key]
        for follower in self._followers:
            follower(key, node if is_first else None)
