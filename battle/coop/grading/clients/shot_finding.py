"""Finds out, by trying, how a client wants a shot to be typed."""

from battle.coop.grading.clients.client_under_test import ClientUnderTest, Where
from battle.coop.grading.clients.spellings import CELLS, KNOWN_TEMPLATES, Spelling
from battle.coop.grading.describing import describe_request
from battle.coop.grading.findings import Finding, failed, passed, skipped
from battle.coop.grading.patience import TRAILING
from battle.wire.generated.request_pb2 import Request

# After the quick tries, this many templates are tried again, each on a freshly started client that
# no wrong input has confused.
_TRIED_AFRESH = 6


async def find_spelling(client: ClientUnderTest, given: Spelling | None) -> Finding:
    known = [Spelling(template) for template in KNOWN_TEMPLATES]
    quick = [(each, False) for each in known]
    # The given template goes first. The others follow, since one may not suit every student.
    attempts = [(given, True), *quick] if given else quick
    attempts += [(each, True) for each in known[:_TRIED_AFRESH]]
    wrong: dict[Spelling, Request] = {}
    for number, (spelling, afresh) in enumerate(attempts):
        if afresh and number:
            client.place = None
        shot = await _try(client, spelling, CELLS[0], patiently=afresh)
        if shot is None:
            continue
        if await _is_confirmed(client, spelling, shot):
            client.spelling = spelling
            for _ in range(2):
                next(client.cells)
            return passed(f"typed as {spelling}, it sends both numbers in one ROWCOL")
        client.place, wrong[spelling] = None, shot
    for spelling, shot in wrong.items():
        came = f"for {spelling} it sent {describe_request(shot)}"
        # Neither number typed was a 0, which some libraries leave out. So if each request has only
        # one of the two, the client sends half a shot.
        halves = (each.HasField("row") != each.HasField("column") for each in wrong.values())
        if spelling == given or all(halves):
            client.spelling = spelling
            return failed(came)
    seen = "".join(
        f" ({spelling} sent {describe_request(wrong[spelling])})" for spelling in list(wrong)[:1]
    )
    return skipped(f"we did not find how it wants a shot typed{seen}: give --shot TEMPLATE")


async def _try(
    client: ClientUnderTest, spelling: Spelling, cell: tuple[int, int], *, patiently: bool
) -> Request | None:
    typist = await client.reach(Where.GAME)
    await typist.type(spelling.lines(cell))
    await typist.settle()
    await typist.wait_for(lambda: typist.sent, 1 if patiently else TRAILING / 2)
    if all(each.operationType == Request.ROWCOL for each in typist.sent):
        client.place = Where.GAME
    return typist.request(Request.ROWCOL)


async def _is_confirmed(client: ClientUnderTest, spelling: Spelling, first: Request) -> bool:
    """Check with a second cell that the client fires where it is told.

    Some clients fire at a cell of their own choice when they cannot read a line.
    """
    readings = spelling.readings(CELLS[0], first)
    for _ in range(2 if readings else 0):
        second = await _try(client, spelling, CELLS[1], patiently=True)
        if second and readings & spelling.readings(CELLS[1], second):
            return True
        client.place = None
    return False
