"""The web listener's parts, put together."""

from typing import Any

from battle.coop.server.factory import CoopFactory
from battle.service.rooms import ROOM_LIMIT_GROUPS, RoomsService
from battle.service.settings import Settings
from battle.service.storage import StorageService
from battle.web.advice import add_advice_route
from battle.web.assets import client_app
from battle.web.door import Door
from battle.web.layouts import add_layout_routes
from battle.web.limits import WebLimits
from battle.web.qr import add_qr_route
from battle.web.site import GuardedSite
from battle.workers.pool import WorkerLimits, WorkerPool

LIMIT_GROUPS = (WebLimits, WorkerLimits, *ROOM_LIMIT_GROUPS)


class WebService:
    def __init__(
        self, reactor: Any, settings: Settings, storage: StorageService, coop: CoopFactory | None
    ) -> None:
        self.pool = WorkerPool(reactor, settings.limits(WorkerLimits))
        self.rooms = RoomsService(reactor, settings, storage, coop, self.pool)
        app = self.app = client_app(Door(storage.gate.roster, self.rooms.lobby.players).check)
        add_layout_routes(app)
        add_qr_route(app, reactor)
        add_advice_route(app, self.pool)
        self.rooms.add_routes(app)
        self.factory = GuardedSite(
            reactor, app.resource(), settings.limits(WebLimits), settings.trusted_proxies
        )

    async def stop(self) -> None:
        self.factory.close_connections()
        await self.rooms.stop()
        await self.pool.stop()
