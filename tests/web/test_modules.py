"""What is refused. tests/browser/test_loading.py runs what is joined."""

from twisted.trial.unittest import SynchronousTestCase

from battle.web.modules import UnjoinableModule, join_modules


class JoiningTests(SynchronousTestCase):
    def refusal(self, other):
        sources = {"main.js": b'import { a } from "./x/a.js";', "x/a.js": other}
        return str(self.assertRaises(UnjoinableModule, join_modules, sources, "main.js"))

    def test_what_would_change_its_meaning_is_refused_by_name(self):
        for line in (
            "export let a = 1;",
            "export default 1;",
            "export const { a } = {};",
            'export { a } from "./b.js";',
            'import a from "./b.js";',
            "const text = `one",
            'import { a } from "a-package";',
        ):
            self.assertIn(f"x/a.js has `{line}`", self.refusal(line.encode()))

    def test_a_circle(self):
        self.assertIn(
            "main.js imports x/a.js imports main.js", self.refusal(b'import "../main.js";')
        )

    def test_a_missing_module(self):
        self.assertIn("imports x/b.js, which does not exist", self.refusal(b'import "./b.js";'))

    def test_comments_go_but_never_with_code(self):
        source = (
            b"""/**\r\n * Gone `.\r\n */\r\n  // Gone.\n/** @type {A} */ (a).b("//c"); /* d */\n"""
        )
        joined = join_modules({"main.js": source}, "main.js")
        self.assertIn(b'{\n/** @type {A} */ (a).b("//c"); /* d */\nreturn', joined)

    def test_what_nothing_imports_is_left_out(self):
        self.assertNotIn(b"spare", join_modules({"main.js": b"", "b.js": b"spare()"}, "main.js"))
