"""The QR code of a link that the browser client shows to a hall."""

from klein import Klein
from twisted.internet.interfaces import IReactorTime
from twisted.web.iweb import IRequest

from battle.common.addresses import address_key
from battle.common.allowance import Allowance
from battle.common.qr import clean_page, qr_rows
from battle.common.refusal import Refusal
from battle.web.replies import json_reply, query
from battle.web.site import client_address

# An address may ask for 30 at once, refilled over 60 seconds, since each takes some milliseconds to
# draw.
CODES_PER_ADDRESS = 30, 60


def add_qr_route(app: Klein, clock: IReactorTime) -> None:
    drawn = Allowance(*CODES_PER_ADDRESS)

    @app.route("/api/qr", methods=["GET"])
    def qr(request: IRequest) -> bytes:
        page = clean_page(query(request, "page") or "")
        if not drawn.allows(address_key(client_address(request)), page, clock.seconds()):
            raise Refusal("too_many_requests", "Your address has asked for too many QR codes.")
        return json_reply(request, {"qr": qr_rows(page)})
