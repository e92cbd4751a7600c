from ipaddress import ip_network
from pathlib import Path

from twisted.logger import LogLevel
from twisted.python.failure import Failure
from twisted.trial.unittest import SynchronousTestCase

from battle.common.refusal import Refusal
from battle.coop.server.limits import CoopLimits
from battle.rules.coop.boards import read_board
from battle.service.journal import journal_lines
from battle.service.listeners import endpoint_string
from battle.service.open_files import RESERVED_FILES, fit_to_open_files
from battle.service.options import Options, read_settings, unknown_variables
from battle.web.limits import WebLimits
from battle.web.sockets.limits import SocketLimits
from tests.coop.server.rig import BOARD, DRAWING, scratch_directory

PROJECT = Path(__file__).parents[2]


def settings(*words, **environment):
    options = Options()
    options.parseOptions([str(word) for word in words])
    return read_settings(options.given, environment)


def listeners(*words, **environment):
    chosen = settings(*words, **environment).listeners
    return [(each.kind, each.endpoint, each.required) for each in chosen]


class OptionTests(SynchronousTestCase):
    def test_with_no_listener_named_the_default_ports_open(self):
        self.assertEqual(
            listeners(),
            [("listen", "9099", True), ("broadcast", "9098", False), ("web", "8080", False)],
        )

    def test_naming_any_opens_only_those_named(self):
        self.assertEqual(
            listeners("--broadcast", "9099", "--broadcast=tcp:7"),
            [("broadcast", "9099", True), ("broadcast", "tcp:7", True)],
        )

    def test_the_environment_stands_in_and_the_command_line_wins(self):
        self.assertEqual(
            [endpoint for _, endpoint, _ in listeners(BATTLESHIP_LISTEN=" 1, 2 tcp:3\r")],
            ["1", "2", "tcp:3"],
        )
        self.assertEqual(listeners("--listen=4", BATTLESHIP_LISTEN="1"), [("listen", "4", True)])
        chosen = settings("--log-parts=3", BATTLESHIP_LOG_PARTS="9", BATTLESHIP_MAX_NAMES=" 5\r")
        self.assertEqual(chosen.limits(CoopLimits), CoopLimits(log_parts=3, max_names=5))
        self.assertEqual(settings("--generate=9", BATTLESHIP_BOARDS="/no").next_board().rows, 9)

    def test_trace_is_a_flag(self):
        chosen = [settings(), settings(BATTLESHIP_TRACE="0"), settings(BATTLESHIP_TRACE=" Yes\r")]
        chosen.append(settings("--trace", BATTLESHIP_TRACE="no"))
        self.assertEqual([each.trace for each in chosen], [False, False, True, True])
        self.assertRaises(Refusal, settings, BATTLESHIP_TRACE="loud")

    def test_the_data_directory(self):
        both = {"STATE_DIRECTORY": "/state:/other", "BATTLESHIP_DATA_DIR": "/a b"}
        self.assertEqual(settings("--data-dir=here", **both).data_dir, Path.cwd() / "here")
        self.assertEqual(settings(**both).data_dir, Path("/a b"))
        self.assertEqual(settings(STATE_DIRECTORY="/state:/other").data_dir, Path("/state"))
        self.assertEqual(settings().data_dir.name, "battleship")

    def test_proxies_and_origins(self):
        chosen = settings("--trusted-proxy=127.0.0.1", "--origin=HTTPS://Example.com/")
        self.assertEqual(chosen.trusted_proxies, (ip_network("127.0.0.1/32"),))
        self.assertEqual(chosen.origins, ("https://example.com",))

    def test_a_bad_option_is_named(self):
        for words, reason in [
            (["--generate=4"], "--generate needs a whole number from 5 to 26, not '4'."),
            (["--generate=27"], "from 5 to 26"),
            (["--idle-seconds=soon"], "--idle-seconds needs a whole number"),
            (["--max-connections=0"], "from 1 to"),
            (["--turn-seconds=4"], "from 5 to"),
            (["--listen= "], "--listen needs a value"),
            (["--generate=7", "--boards=."], "exclude each other"),
            (["--trusted-proxy=nginx"], "IP address"),
            (["--origin=example.com"], "https://example.com"),
        ]:
            self.assertIn(reason, self.assertRaises(Refusal, settings, *words).message)
        refusal = self.assertRaises(Refusal, settings, BATTLESHIP_GENERATE="big")
        self.assertIn("BATTLESHIP_GENERATE", refusal.message)

    def test_a_bad_url_is_not_quoted(self):
        for url in ("mysql://u:pw@h", "u:pw@h", *(f"postgres://u:1{c}pw@h/d" for c in "@/?#")):
            message = self.assertRaises(Refusal, settings, "--database", url).message
            self.assertIn("--database needs a URL", message)
            self.assertNotIn("pw", message)
        for url in ("postgresql://u:p%40@a:1,b:2/d?sslmode=require", "postgres:///d"):
            self.assertEqual(settings(BATTLESHIP_DATABASE=f" {url} ").database, url)

    def test_a_bus_needs_a_database_and_browsers(self):
        bus, database = "--bus=redis://h", "--database=postgresql://h/d"
        for words, reason in (
            ([bus], "needs --database"),
            ([bus, database, "--listen=1"], "--web"),
        ):
            self.assertIn(reason, self.assertRaises(Refusal, settings, *words).message)
        self.assertTrue(settings(bus, database).serves_coop)
        self.assertFalse(settings(bus, database, "--web=1").serves_coop)

    def test_a_mistyped_variable_is_noticed(self):
        environment = dict.fromkeys(["BATTLESHIP_LISTEN", "BATTLESHIP_PORT", "HOME"], "1")
        self.assertEqual(unknown_variables(environment), ["BATTLESHIP_PORT"])

    def test_endpoints_get_a_long_backlog_unless_they_name_one(self):
        self.assertRegex(endpoint_string("9099"), r"^tcp6?:9099:backlog=4096$")
        self.assertEqual(endpoint_string("haproxy:tcp:1"), "haproxy:tcp:1:backlog=4096")
        for unchanged in ("tcp:1:backlog=5", "systemd:domain=INET:index=0"):
            self.assertEqual(endpoint_string(unchanged), unchanged)


class BoardOptionTests(SynchronousTestCase):
    def setUp(self):
        self.folder = scratch_directory(self)

    def refusal(self, folder):
        return self.assertRaises(Refusal, settings, "--boards", folder).message

    def test_the_three_given_boards_are_the_default(self):
        next_board = settings().next_board
        given = {read_board(path.read_bytes()) for path in (PROJECT / "boards").iterdir()}
        self.assertEqual((len(given), {next_board() for _ in range(200)}), (3, given))

    def test_a_folder_is_played_as_drawn(self):
        (self.folder / "MINE.TXT").write_bytes(DRAWING)
        for ignored in ("notes.md", "._MINE.TXT"):
            (self.folder / ignored).write_text("not a board")
        self.assertEqual(settings("--boards", self.folder).next_board(), BOARD)

    def test_generate_deals_afresh(self):
        next_board = settings("--generate=26").next_board
        self.assertNotEqual(next_board(), next_board())

    def test_a_missing_folder_an_empty_one_and_a_bad_board(self):
        self.assertIn("No such file", self.refusal(self.folder / "missing"))
        self.assertIn("no boards", self.refusal(self.folder))
        (self.folder / "bad.txt").write_text("x\n?")
        self.assertIn(f"{self.folder / 'bad.txt'}: line 2", self.refusal(self.folder))


class OpenFileTests(SynchronousTestCase):
    def connections(self, files, *words):
        fitted = fit_to_open_files(settings(*words), files + RESERVED_FILES)
        return (
            fitted.limits(CoopLimits).max_connections,
            fitted.limits(SocketLimits).max_websockets,
            fitted.limits(WebLimits).max_http_connections,
        )

    def test_limits_that_fit_are_kept(self):
        self.assertEqual(self.connections(26_000), (12_000, 10_000, 4000))

    def test_the_coop_game_comes_first_but_leaves_the_web_a_quarter(self):
        self.assertEqual(self.connections(19_000), (12_000, 5000, 2000))
        self.assertEqual(self.connections(2800), (2100, 500, 200))
        self.assertEqual(self.connections(2800, "--listen=1")[0], 2800)

    def test_a_server_for_the_web_alone_keeps_nothing_for_the_coop_port(self):
        self.assertEqual(self.connections(2800, "--web=1")[1:], (2000, 800))


class JournalTests(SynchronousTestCase):
    def test_every_line_has_a_priority_and_no_timestamp(self):
        event = {"log_format": "Hello, {who}.", "who": "ann", "log_level": LogLevel.info}
        self.assertEqual(journal_lines(event), "<6>Hello, ann.\n")
        event |= {"log_level": LogLevel.error, "log_failure": Failure(ValueError("why"))}
        self.assertEqual({line[:3] for line in journal_lines(event).splitlines()}, {"<3>"})
