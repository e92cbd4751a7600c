"""The hard bot's opinion of a position."""

from klein import Klein
from twisted.web.iweb import IRequest

from battle.bots.fleet.advice import advise
from battle.common.addresses import address_key
from battle.common.refusal import Refusal
from battle.common.text import decode_text
from battle.layouts.chart_json import read_chart
from battle.web.limits import ADVICE_PER_ADDRESS, ADVICE_PER_PROGRAM
from battle.web.replies import json_reply
from battle.web.site import client_address, user_agent
from battle.workers.pool import Lane, WorkerPool


def add_advice_route(app: Klein, pool: WorkerPool) -> None:
    waiting: list[tuple[str | None, int]] = []

    @app.route("/api/advice", methods=["POST"])
    async def advice(request: IRequest) -> bytes:
        chart = read_chart(decode_text(request.content.read()))
        address = address_key(client_address(request))
        program = address, user_agent(request)
        from_address = sum(each == address for each, _ in waiting)
        if address and (
            from_address >= ADVICE_PER_ADDRESS or waiting.count(program) >= ADVICE_PER_PROGRAM
        ):
            raise Refusal(
                "too_many_requests",
                f"Your address is already waiting for advice on {from_address} positions.",
            )
        waiting.append(program)
        try:
            shot, heat = await pool.run(Lane.BACKGROUND, advise, chart)
        finally:
            waiting.remove(program)
        return json_reply(request, {"shot": shot, "heat": heat})
