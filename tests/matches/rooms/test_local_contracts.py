from tests.matches.rooms.contracts import DirectoryContract, RoomLinkContract
from tests.matches.rooms.harness import RoomsTestCase


class OnOneNode(RoomsTestCase):
    @property
    def lobbies(self):
        return self.world.lobby, self.world.lobby

    def player_in(self, index):
        return self.world.player()


class DirectoryTests(DirectoryContract, OnOneNode):
    pass


class RoomLinkTests(RoomLinkContract, OnOneNode):
    pass
