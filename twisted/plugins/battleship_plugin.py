from twisted.application.service import ServiceMaker

battleship = ServiceMaker(
    "Battleship",
    "battle.service.tap",
    "A Battleship server: the co-op game, duels and Gomoku.",
    "battleship",
)
