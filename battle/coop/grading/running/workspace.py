"""A submission's temporary copy, and the environment in which its commands run."""

import os
import shutil
import site
import stat
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from battle.coop.grading.findings import Stopped

# A Gradle project with its build and its libraries is a hundredth of this.
MOST_BYTES = 1 << 30
MOST_FILES = 100_000

_NOT_COPIED = (".git", ".gradle")
_GRADLE_BUILDS = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")
# The variables that programs need in order to start. Any other may hold one of the marker's
# secrets.
_PASSED_ON = (
    *("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "USER", "LOGNAME", "LD_LIBRARY_PATH"),
    *("JAVA_HOME", "CLASSPATH", "GRADLE_HOME", "GRADLE_USER_HOME", "GRADLE_RO_DEP_CACHE"),
    *("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "PYENV_ROOT", "NODE_PATH"),
    *("SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS"),
)


class Workspace:
    def __init__(self, root: Path, passed_on: Iterable[str] = ()) -> None:
        """`root` is an empty directory. `passed_on` names more variables that commands may see."""
        self.root = root
        self.folder = root / "work"
        home, scratch = str(root / "home"), str(root / "tmp")
        self.environment = {
            **dict.fromkeys(("HOME", "USERPROFILE"), home),
            **dict.fromkeys(("TMPDIR", "TEMP", "TMP"), scratch),
            # Libraries that are installed or cached in the true home directory are still found.
            "PYTHONUSERBASE": site.getuserbase(),
            "GRADLE_USER_HOME": str(Path.home() / ".gradle"),
            "GRADLE_OPTS": _gradle_options(root / "daemons"),
        }
        for name in filter(os.environ.__contains__, (*_PASSED_ON, *passed_on)):
            more = f" {self.environment[name]}" if name == "GRADLE_OPTS" else ""
            self.environment[name] = os.environ[name] + more

    def fill(self, submission: Path, *, for_gradle: bool) -> None:
        """Copy the submission in. This blocks."""
        source = submission.resolve()
        try:
            for name in ("home", "tmp"):
                (self.root / name).mkdir()
            self._copy(source)
        except OSError as error:
            raise Stopped(f"the folder cannot be copied: {error}") from None
        if for_gradle:
            self.folder = _gradle_project(self.folder)

    def _copy(self, source: Path) -> None:
        self.folder.mkdir()
        size, pending, files = 0, [source], 0
        while pending:
            for path in pending.pop().iterdir():
                if path.name in _NOT_COPIED or path == self.root.parent:
                    continue
                copy, about = self.folder / path.relative_to(source), path.lstat()
                size, files = size + about.st_size, files + 1
                if size > MOST_BYTES or files > MOST_FILES:
                    raise Stopped(f"the folder holds over 1 GiB or {MOST_FILES:,} files")
                if stat.S_ISLNK(about.st_mode):
                    # A link within the folder must lead to the copy, or the original would change.
                    target = Path(os.path.realpath(path))
                    if target.is_relative_to(source):
                        target = self.folder / target.relative_to(source)
                    copy.symlink_to(target)
                elif stat.S_ISDIR(about.st_mode):
                    copy.mkdir()
                    pending.append(path)
                elif stat.S_ISREG(about.st_mode):
                    shutil.copy2(path, copy)
                    # The owner gets full use of each copy, and of gradlew, whose mode a zip file
                    # loses.
                    copy.chmod(about.st_mode & 0o777 | (0o700 if path.name == "gradlew" else 0o600))

    def files(self) -> Iterator[tuple[Path, os.stat_result]]:
        """Every plain file. The programs may be changing them meanwhile."""
        for directory, _, names in os.walk(self.root):
            for name in names:
                with suppress(OSError):
                    path = Path(directory, name)
                    if stat.S_ISREG((about := path.lstat()).st_mode):
                        yield path, about


def _gradle_options(registry: Path) -> str:
    """Options that give the submission its own daemon, so killing it harms no other build."""
    # Gradle lives here for a minute, too short for its JVM's optimising compiler to pay off.
    quick = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
    return (
        f'"-Dorg.gradle.daemon.registry.base={registry}" {quick} '
        f'"-Dorg.gradle.jvmargs=-Xmx512m {quick}"'
    )


def _gradle_project(folder: Path) -> Path:
    """The one Gradle project in `folder`. Students often hand in a folder around their project."""
    for depth in range(4):
        found = {
            path.parent for name in _GRADLE_BUILDS for path in folder.glob("*/" * depth + name)
        }
        if found:
            project = found.pop()
            return project if not found and project.resolve() == project else folder
    return folder
