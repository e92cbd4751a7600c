"""A table as a download for a spreadsheet."""

from collections.abc import Sequence

from twisted.web.iweb import IRequest

from battle.common.spreadsheet import as_csv, as_xlsx
from battle.web.replies import reply
from battle.workers.pool import Lane, WorkerPool

_CSV = b"text/csv; charset=utf-8"
_XLSX = b"application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


async def sheet_reply(
    request: IRequest,
    pool: WorkerPool,
    file_name: str,
    header: Sequence[str],
    rows: Sequence[Sequence[object]],
) -> bytes:
    """The end of `file_name` chooses between CSV and a workbook."""
    if file_name.endswith(".csv"):
        body, content_type = as_csv(header, rows), _CSV
    else:
        # A large workbook takes long enough to hold up other people's moves.
        body, content_type = await pool.run(Lane.BACKGROUND, as_xlsx, header, rows), _XLSX
    request.setHeader(b"Content-Disposition", f'attachment; filename="{file_name}"'.encode())
    return reply(request, body, content_type)
