"""The console of a whole server, on fake clocks and fake transports."""

from twisted.internet.defer import Deferred

from battle.admin.console import Console
from battle.admin.node import Node
from battle.admin.projector import ProjectorRoute
from battle.admin.teacher_routes import TeacherRoutes
from battle.common.refusal import Refusal
from tests.matches.rooms.harness import InlinePool
from tests.web import rooms_rig
from tests.web.rooms_rig import WebTestCase


class AdminTestCase(WebTestCase):
    title = "The operator"

    def setUp(self):
        super().setUp()
        self._open_console()

    def restart(self):
        """As after kill -9: only what has reached the disk is left."""
        self.patch(rooms_rig, "scratch_directory", lambda _: self.data_dir)
        self.world.crash()
        self.web = rooms_rig.Web(self, self.world)
        self._open_console()
        self.world.lobby.renaming.resume()
        self.world.settle()

    def _open_console(self):
        self.rig, world = self.web.rig, self.world
        self.data_dir = self.rig.directory
        node = self.node = Node(
            self.rig.clock,
            world.clock.seconds,
            self,
            world.store,
            self.rig.gate,
            self.rig.coop,
            self.web.sockets,
        )

        async def broadcast(order):
            return [await node.obey(order)]

        self.console = Console(
            world.clock.seconds, world.store, world.lobby, world.lobby.renaming, broadcast
        )
        TeacherRoutes(world.lobby, self.console, InlinePool()).add_to(self.web.app)
        ProjectorRoute(world.clock, broadcast).add_to(self.web.app)
        self.hung_up = Deferred()

    def progress(self, text):
        pass

    def answer_and_wait(self, result):
        return self.hung_up

    def begin(self, request):
        answer = Deferred.fromCoroutine(self.console.serve(request, self))
        self.world.settle()
        return answer

    def admin(self, request):
        return self.successResultOf(self.begin(request))

    def refused(self, request):
        return self.failureResultOf(self.begin(request), Refusal).value

    def standings(self, path):
        entries = self.web.get(f"/api/leaderboards/{path}").json()["entries"]
        return {entry["name"]: entry["wins"] for entry in entries}
