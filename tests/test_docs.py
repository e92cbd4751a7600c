"""The manual names all that exists, and nothing else."""

import argparse
import re
import tomllib
from dataclasses import fields
from importlib import import_module
from pathlib import Path

from twisted.internet.defer import execute
from twisted.internet.testing import MemoryReactorClock
from twisted.scripts.twistd import ServerOptions
from twisted.trial.unittest import SynchronousTestCase
from twisted.web.test.requesthelper import DummyRequest

from battle.cli.main import COMMANDS
from battle.common.side_thread import SideThread
from battle.coop.files import game_file, leaderboard_file
from battle.coop.grading.checks import Side, checks_of
from battle.coop.server.diagnosis import Cause
from battle.database.sqlite.migrations import SCHEMA_VERSION
from battle.service import web
from battle.service.daemon import BattleshipService
from battle.service.options import LIMIT_GROUPS, Options, variable_for
from battle.web.assets import client_app
from tests.coop.server.rig import scratch_directory
from tests.service.test_options import settings

PROJECT = Path(__file__).resolve().parents[1]
DOCS = PROJECT / "docs"
PAGES = {path: path.read_text() for path in [*PROJECT.glob("*.md"), *DOCS.glob("*.md")]}
MANUAL = "\n\n".join(PAGES.values())


def page(name):
    return PAGES[DOCS / f"{name}.md"]


def rows(heading, text=MANUAL):
    """The cells of every table whose first column has this heading."""
    tables = re.findall(rf"^\| {re.escape(heading)} \|.*\n.*\n((?:\|.*\n)+)", text, re.M)
    return [line.split("|")[1:-1] for table in tables for line in table.splitlines()]


def quoted(text):
    return re.findall(r"`([^`]+)`", text)


def listed(heading, text=MANUAL, column=0):
    return {words for row in rows(heading, text) for words in quoted(row[column])}


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--[a-z][a-z-]*", text))


def options_of(parser):
    """Of a twisted.python.usage parser."""
    return {f"--{name.rstrip('=')}" for name in parser.longOpt} - {"--help", "--version"}


def flags_of(parser):
    return flags_in(" ".join(parser._option_string_actions)) - {"--help"}


def usage_of(command):
    """Each subcommand's own flags, and under None those that always apply."""
    parser = argparse.ArgumentParser()
    import_module(f"battle.cli.{command}").add_arguments(parser)
    subcommands = {
        name: flags_of(subparser)
        for action in parser._actions
        if isinstance(action, argparse._SubParsersAction)
        for name, subparser in action.choices.items()
    }
    shared = flags_of(parser) | set.intersection(*subcommands.values() or [set()])
    return {None: shared} | {name: flags - shared for name, flags in subcommands.items()}


class ManualTestCase(SynchronousTestCase):
    maxDiff = None


class OptionTests(ManualTestCase):
    def test_every_option_of_the_server_has_one_row(self):
        cells = [row[0] for row in rows("Option", page("server") + page("limits"))]
        documented = sorted(flag for cell in cells for flag in flags_in(cell))
        self.assertEqual(documented, sorted(options_of(Options())))

    def test_the_limits_have_their_defaults(self):
        real = {
            f"--{limit.name.replace('_', '-')}": f"{limit.default:,}"
            for group in LIMIT_GROUPS
            for limit in fields(group)
        }
        table = rows("Option", page("limits"))
        self.assertEqual({quoted(row[0])[0]: row[1].strip() for row in table}, real)
        for value, option in re.findall(r"(\d+) (?:s|days) \(`(--[a-z-]+)`\)", MANUAL):
            self.assertEqual(value, real[option], option)

    def test_every_variable_is_an_options(self):
        real = {variable_for(option[2:]) for option in options_of(Options())}
        self.assertEqual(set(re.findall(r"BATTLESHIP_[A-Z_]+", MANUAL)) - real, set())


class CommandTests(ManualTestCase):
    def test_every_command_has_a_table(self):
        self.assertEqual(
            set(re.findall(r"^\| `battleship (\w+)` \|.*\n\|-", MANUAL, re.M)), {*COMMANDS}
        )

    def test_each_table_has_its_commands_subcommands_and_flags(self):
        for command in COMMANDS:
            documented = {None: set()}
            for words in listed(f"`battleship {command}`"):
                subcommand = words.split()[0] if words[0].islower() else None
                documented.setdefault(subcommand, set()).update(flags_in(words))
            self.assertEqual({command: documented}, {command: usage_of(command)})

    def test_the_examples_use_real_commands_and_flags(self):
        examples = re.findall(r"(?:^|[`/\\]|\| )battleship ([a-z]+)\b([^`#|\n]*)", MANUAL, re.M)
        self.assertTrue(examples)
        for command, rest in examples:
            self.assertIn(command, COMMANDS)
            usage, words = usage_of(command), rest.split()
            allowed = usage.pop(None)
            if usage and words and words[0][0].islower():
                self.assertIn(words[0], usage)
                allowed |= usage[words[0]]
            self.assertEqual(flags_in(rest) - allowed, set(), f"{command}{rest}")
        for rest in re.findall(r"twistd -n battleship((?:\\\n|[^`#\n])*)", MANUAL):
            self.assertEqual(flags_in(rest) - options_of(Options()), set(), rest)

    def test_every_flag_in_the_prose_exists(self):
        real = options_of(Options()) | options_of(ServerOptions())
        for command in COMMANDS:
            real.update(*usage_of(command).values())
        self.assertEqual(set(re.findall(r"`(--[a-z-]+)", MANUAL)) - real, set())

    def test_the_targets_of_make(self):
        real = re.search(r"^\.PHONY: (.*)", (PROJECT / "Makefile").read_text(), re.M)[1]
        documented = re.findall(r"(?:^|`)make ([a-z-]+)(?=`| +[#A]| lint|$)", MANUAL, re.M)
        self.assertEqual(set(documented), set(real.split()))

    def test_nothing_is_installed_by_our_name_which_no_index_has(self):
        self.assertNotRegex(MANUAL, r"install\W+battleship(?!_server-)(?!.* @ )")


class WebTests(ManualTestCase):
    def setUp(self):
        self.app = client_app(None)
        self.patch(web, "client_app", lambda guard: self.app)
        self.patch(SideThread, "run", lambda _, work: execute(work))
        chosen = settings("--data-dir", scratch_directory(self))
        service = BattleshipService(MemoryReactorClock(), chosen)
        self.addCleanup(service.stopService)
        service.startService()
        self.routes = self.app.url_map.bind("localhost")

    def test_the_routes_and_their_methods(self):
        screens, reached = listed("Path", page("playing")), set()
        for route in listed("Route", page("api")) | screens:
            method, _, address = route.rpartition(" ")
            path = address.partition("?")[0]
            self.assertTrue(self.routes.test(path, method or "GET"), route)
            reached.add(self.routes.match(path, method or "GET", return_rule=True)[0].rule)
        # Leaves out the page's own files, and the redirects that drop a final slash.
        real = {
            rule.rule.rstrip("/") or "/"
            for rule in self.app.url_map.iter_rules()
            if not rule.rule.startswith("/static/")
        }
        self.assertEqual(reached, real)

    def test_the_metrics(self):
        endpoint, _ = self.routes.match("/metrics")
        request = DummyRequest([])
        request.path = b"/metrics"
        served = self.app.execute_endpoint(endpoint, request).decode()
        documented = {name.partition("{")[0] for name in listed("Metric", page("api"))}
        self.assertEqual(documented, set(re.findall(r"^# TYPE battleship_(\w+)", served, re.M)))


def codes_in(*patterns):
    """The code of each Refusal that these sources make."""
    written = r'Refusal\(\s*"(\w+)"'
    # These two hand theirs on in a variable.
    elsewhere = {"legality.py": r'(?:return |Reason\()"(\w+)",', "bans.py": r'"(banned\w*)"'}
    paths = [path for pattern in patterns for path in (PROJECT / "battle").glob(pattern)]
    return {
        code
        for path in paths
        for code in re.findall(elsewhere.get(path.name, written), path.read_text())
    }


class CodeTests(ManualTestCase):
    def setUp(self):
        self.websocket, self.http = (listed("Code", part) for part in page("api").split("## HTTP"))

    def test_http_lists_the_codes_of_its_routes(self):
        own = codes_in("web/*.py", "layouts/*.py", "bots/fleet/*.py", "common/admission.py")
        self.assertEqual(own - self.http, set())

    def test_the_websocket_lists_the_codes_of_its_requests(self):
        own = codes_in("matches/[!c]*/*.py", "people/[!b]*.py", "wire/*.py")
        self.assertEqual(own - self.websocket, set())

    def test_every_code_is_listed_unless_no_client_can_get_it(self):
        packages = "web layouts matches people wire workers bots rules common"
        real = codes_in(*(f"{package}/**/*.py" for package in packages.split()))
        from_below = {"storage_failed", "too_many_names", "not_in_game", "kicked"}
        self.assertEqual(
            from_below - codes_in("database/*.py", "coop/server/*.py", "admin/*.py"), set()
        )
        # A room checks first, or its messages cannot express the fault.
        never_sent = {"diagonal", "extra_ship", "missing_ship", "match_over", "no_room"}
        only_in_commands = {"bad_board", "bad_data_dir", "bad_option", "bad_roster", "cannot_run"}
        only_in_commands |= {"data_dir_in_use", "leaderboard_full"}
        self.assertEqual(
            self.http | self.websocket,
            (real | from_below) - never_sent - only_in_commands,
        )

    def test_the_causes_of_a_broken_client(self):
        self.assertEqual(listed("Cause", page("coop-protocol")), set(Cause))

    def test_the_rows_of_check(self):
        documented = listed("Requirement", page("grading"), column=1)
        self.assertEqual(documented, {check.name.lower() for check in checks_of(Side.SERVER)})


class StructureTests(ManualTestCase):
    def test_every_version_of_every_format_is_listed(self):
        latest = {
            "leaderboard.json": leaderboard_file.VERSION,
            "game.json": game_file.VERSION,
            "matches.db": SCHEMA_VERSION,
        }
        versions = {
            name: row[1].strip()
            for row in rows("Format", page("compatibility"))
            for name in quoted(row[0])
        }
        for name, version in latest.items():
            self.assertEqual(versions[name], ", ".join(map(str, range(1, version + 1))))

    def test_every_sample_is_listed(self):
        named = listed("Format", page("compatibility"), column=3)
        samples = {path.name for path in (PROJECT / "tests/samples").glob("*-v*")}
        self.assertEqual({name for name in named if re.search(r"-v\d", name)}, samples)

    def test_the_layers_are_those_that_the_linter_holds(self):
        project = tomllib.loads((PROJECT / "pyproject.toml").read_text())
        layers = project["tool"]["importlinter"]["contracts"][0]["layers"]
        table = rows("Package in `battle`", page("architecture"))
        self.assertEqual([" | ".join(quoted(row[0])) for row in table], layers)

    def test_the_readme_leads_to_every_page(self):
        linked = re.findall(r"\(docs/([\w-]+\.md)", PAGES[PROJECT / "README.md"])
        self.assertEqual(set(linked), {path.name for path in DOCS.glob("*.md")})

    def test_every_link_leads_somewhere(self):
        for source, text in PAGES.items():
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                target = (source.parent / path).resolve() if path else source
                self.assertTrue(target.exists(), f"{source.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(PAGES[target]), f"{source.name}: {path}")

    def test_every_source_file_that_it_names_exists(self):
        named = re.findall(r"`([\w-]+/[\w/-]+\.(?:py|js|c|proto))`", MANUAL)
        roots = PROJECT, PROJECT / "battle"
        self.assertTrue(named)
        self.assertEqual([n for n in named if not any((root / n).exists() for root in roots)], [])

    def test_every_page_that_the_code_names_exists(self):
        named = {
            name
            for pattern in ("battle/**/*.py", "battle/**/*.js", "proto/*", "systemd/*", "*.*")
            for path in PROJECT.glob(pattern)
            if path.is_file()
            for name in re.findall(r"docs/([\w-]+\.md)", path.read_text(errors="replace"))
        }
        self.assertEqual({name for name in named if not (DOCS / name).exists()}, set())


def anchors(text):
    headings = re.findall(r"^#+ (.*)", text, re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}
