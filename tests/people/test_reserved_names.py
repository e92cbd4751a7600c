from battle.common.codes import hash_of
from battle.database.interfaces import SavedPlayer
from tests.matches.rooms.harness import RoomsTestCase

IMITATIONS = (
    "Hard bot",
    "EASY BOT",
    " medium   bot ",
    "HardBot",
    "hard_bot!",
    "Hard b0t",
    "Med1um bot",
    "Mediurn bot",
    "H\u0430rd b\u043et",  # Cyrillic vowels
    "\u041d\u0410RD \u0412\u041e\u0422",  # Cyrillic capitals
    "\u0395asy b\u03bft",  # Greek
    "\uff28\uff41\uff52\uff44 bot",  # full width
    "\U0001d407ard bot",  # bold
    "H\u00e4rd\u00a0bot",
    "Ha\u200drd\u3164bot",
    "Hard bot \U0001f916",
    "You",
    "(y\u043eu)",
)


class ReservedNameTests(RoomsTestCase):
    def test_nobody_takes_a_built_in_bots_name_or_one_like_it(self):
        ann = self.world.player()
        for name in IMITATIONS:
            with self.subTest(name):
                self.assertEqual(self.world.connect().refusal(hello={"name": name}), "bad_name")
                self.assertEqual(ann.refusal(rename={"name": name}), "bad_name")

    def test_other_names_are_free(self):
        for name in (
            "Hard",
            "bot",
            "You Chen",
            "Richard Bot",
            "Hard bottle",
            "Easy boat",
            "\u0411\u043e\u0442",
        ):
            self.assertEqual(self.world.player(name).latest("welcome")["name"], name)

    def test_a_player_who_already_has_one_plays_on(self):
        saved = SavedPlayer("old", "Hard bot", self.world.clock.seconds())
        self.world.database.accounts.add_player(saved, hash_of("secret"))
        old = self.world.player(token="secret")
        old.send(playBot={})
        self.assertEqual(old.room["seats"][0]["name"], "Hard bot")
