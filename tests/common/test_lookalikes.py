from twisted.trial.unittest import SynchronousTestCase

from battle.common.lookalikes import imitation_keys
from battle.common.names import caseless_key


class LookalikeTests(SynchronousTestCase):
    def test_case_is_ignored_in_turkish_too(self):
        for typed, name in (
            ("ipek", "\u0130pek"),
            ("I\u015eIK", "I\u015f\u0131k"),
            ("STRASSE", "Stra\u00dfe"),
        ):
            self.assertEqual(caseless_key(typed), caseless_key(name))

    def test_imitations_share_a_key(self):
        for name, imitation in (
            ("Rude", "rUDE"),
            ("Rude", "Rud\u0435"),  # Cyrillic
            ("Rude", "\uff32\uff55\uff44\uff45"),  # full width
            ("Rude", "\U0001d411u\u200bde"),  # bold, with an unseen space
            ("bob", "\u0412\u041e\u0412"),  # Cyrillic capitals
            ("Bill Mo", "B1II  rn0"),
            ("nick", "\u039d\u0399C\u039a"),  # Greek capitals
            ("\u039d\u03af\u03ba\u03bf\u03c2", "\u03bd\u038a\u039a\u039f\u03a3"),  # Greek, recased
            ("\u0420\u043e\u043c\u0430", "PoMa"),  # Latin for Cyrillic
            ("\u0130pek", "ipek"),
        ):
            with self.subTest(imitation):
                self.assertTrue(imitation_keys(name) & imitation_keys(imitation))

    def test_different_names_share_none(self):
        names = ("Rude", "Rudi", "Ruder", "Jos\u00e9", "Jose", "\u674e", "\u738b", "Ann", "Anna")
        keys = [key for name in names for key in imitation_keys(name)]
        self.assertEqual(len(keys), len(set(keys)))
