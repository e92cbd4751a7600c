"""The manual names what exists."""

import re
from dataclasses import fields
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from battle.service.options import LIMIT_GROUPS

PROJECT = Path(__file__).resolve().parents[1]
LIMITS = (PROJECT / "docs" / "limits.md").read_text()


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class ManualTests(SynchronousTestCase):
    def test_every_adjustable_limit_is_listed_with_its_default(self):
        for limit in (limit for group in LIMIT_GROUPS for limit in fields(group)):
            option = limit.name.replace("_", "-")
            self.assertRegex(LIMITS, rf"\| {limit.default:,}\b[^|]*\| `--{option}`")

    def test_every_listed_constant_exists(self):
        source = "".join(path.read_text() for path in (PROJECT / "battle").rglob("*.py"))
        defined = set(re.findall(r"^([A-Z_]+)\b.* = ", source, re.M))
        self.assertEqual(set(re.findall(r"`([A-Z_]+)`", LIMITS)) - defined, set())

    def test_every_link_leads_somewhere(self):
        for page in [PROJECT / "README.md", *(PROJECT / "docs").glob("*.md")]:
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    self.assertIn(anchor, anchors(target), f"{page.name}: {path}")
