import re

from twisted.trial.unittest import SynchronousTestCase

from battle.service.options import Options


class HelpTests(SynchronousTestCase):
    def test_it_leads_with_what_people_use_and_leaves_nothing_out(self):
        listed = re.findall(r"^  --([a-z-]+)", Options().getUsage(80), re.M)
        self.assertEqual(listed[:4], ["listen", "broadcast", "web", "data-dir"])
        real = {option.rstrip("=") for option in Options().longOpt} - {"help", "version"}
        self.assertEqual(sorted(listed), sorted(real))
