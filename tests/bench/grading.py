"""`battleship grade` on a sound Java submission, with Gradle: one alone, and then a batch.

It needs `gradle` 8 or later, and Debian's protobuf-compiler and libprotobuf-java. The batch is of
SUBMISSIONS copies, 100 unless that variable is set.
"""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.bench.figures import report
from tests.live.daemon import BATTLESHIP

SUBMISSION = Path(__file__).with_name("submission")
PROTOS = Path(__file__).parents[2] / "proto"
GRADE = [
    *(BATTLESHIP, "grade", "--json", "--build", "gradle build"),
    *("--server", "gradle -q runServer -Pport={port}"),
    *("--client", "gradle -q runClient -Phost={host} -Pport={port}"),
]


def seconds_to_grade(folders):
    began = time.perf_counter()
    graded = subprocess.run([*GRADE, *folders], stdout=subprocess.PIPE)
    seconds = time.perf_counter() - began
    for submission in json.loads(graded.stdout)["submissions"]:
        for each in submission["requirements"]:
            assert each["result"] in ("met", "manual"), (submission["name"], each)
    return seconds


def main():
    count = int(os.environ.get("SUBMISSIONS", 100))
    with TemporaryDirectory() as scratch:
        folders = [Path(scratch, f"student{number}") for number in range(count)]
        for folder in folders:
            shutil.copytree(SUBMISSION, folder)
            shutil.copytree(PROTOS, folder / "src/main/proto", ignore=lambda *_: ["rooms.proto"])
        report("One submission, first run", seconds_to_grade(folders[:1]), "s")
        report(
            "One submission, Gradle's caches filled", seconds_to_grade(folders[:1]), "s", at_most=60
        )
        minutes = seconds_to_grade(folders) / 60
        report(f"{count} submissions", minutes, "min", at_most=40 if count == 100 else None)


if __name__ == "__main__":
    main()
