"""Log lines for systemd's journal: `twistd --logger battle.service.journal.observer`."""

import sys

from twisted.logger import FileLogObserver, ILogObserver, LogEvent, LogLevel, eventAsText

# The journal stamps each line itself, and reads a leading <N> as its syslog priority.
_PRIORITIES = {LogLevel.debug: 7, LogLevel.warn: 4, LogLevel.error: 3, LogLevel.critical: 2}
_INFO = 6


def journal_lines(event: LogEvent) -> str:
    priority = _PRIORITIES.get(event.get("log_level"), _INFO)
    text = eventAsText(event, includeTimestamp=False, includeSystem=False)
    return "".join(f"<{priority}>{line}\n" for line in text.splitlines())


def observer() -> ILogObserver:
    return FileLogObserver(sys.stdout, journal_lines)
