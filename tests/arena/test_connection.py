from twisted.trial.unittest import SynchronousTestCase

from battle.arena.connection import read_url
from battle.common.refusal import Refusal


class UrlTests(SynchronousTestCase):
    def test_as_people_type_and_paste_them(self):
        for typed, expected in {
            "localhost:8080": ("ws://localhost:8080/ws", None),
            " HTTP://LocalHost:8080/ ": ("ws://localhost:8080/ws", None),
            "ws://[::1]:80/ws": ("ws://[::1]:80/ws", None),
            "https://example.org/ships/": ("wss://example.org/ships/ws", None),
            "https://example.org/ships/tournament/K7x/": ("wss://example.org/ships/ws", "K7x"),
            "example.org/projector/K7x?from=chat": ("ws://example.org/ws", "K7x"),
            "http://tournament/ws": ("ws://tournament/ws", None),
        }.items():
            self.assertEqual(read_url(typed), expected)

    def test_what_is_no_url(self):
        for typed in ("", "ftp://here", "here:port", "here:99999", "http://[", "python bot.py"):
            self.assertEqual(self.assertRaises(Refusal, read_url, typed).code, "bad_url")
