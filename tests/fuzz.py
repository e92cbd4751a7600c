"""Coverage-guided fuzzing, outside CI. After `pip install atheris`:

python -m tests.fuzz framing|requests|board -max_total_time=180
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["battle"]):
    from battle.common.refusal import Refusal
    from battle.rules.coop.boards import MAX_SIDE, SHIP_CELLS, read_board
    from tests.coop.server.rig import Rig
    from tests.wire.collector import collect


def framing(data):
    step = data[0] % 16 + 1 if data else 1
    chunks = [data[start : start + step] for start in range(0, len(data), step)]
    assert collect(chunks, limit=300) == collect([data], limit=300)


def requests(data):
    with tempfile.TemporaryDirectory() as directory:
        rig = Rig(Path(directory))
        for client in (rig.connect(), rig.playing("ann", pushes=True)):
            client.write(data)
            rig.clock.advance(2)
            # Text and HTTP are answered in kind.
            if not rig.coop.totals.diagnoses.keys() & {"text", "http"}:
                assert all(response.HasField("responseType") for response in client.heard())
        rig.clock.advance(1)
        assert len(rig.saved()) == len(rig.coop.leaderboard.standings)


def board(data):
    with suppress(Refusal):
        read = read_board(data)
        assert len(read.ship_cells) == SHIP_CELLS
        assert all(row < read.rows and column < read.columns for row, column in read.ship_cells)
        assert max(read.rows, read.columns) <= MAX_SIDE


if __name__ == "__main__":
    target = {"framing": framing, "requests": requests, "board": board}[sys.argv.pop(1)]
    atheris.Setup(sys.argv, target)
    atheris.Fuzz()
