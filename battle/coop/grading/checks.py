"""Every row that `check` and `grade` can report, with what it teaches when it fails."""

from enum import Enum, auto


class Side(Enum):
    """What a row tests. An OWNER's row needs a server that we started ourselves."""

    PROJECT = auto()
    SERVER = auto()
    OWNER = auto()
    CLIENT = auto()


class Check(Enum):
    """A row, with what was done, what was expected and the likely cause of a failure.

    They are listed in the order of the report. A row's name, in lower case, is its key in JSON.
    """

    def __init__(
        self,
        side: Side,
        requirement: int,
        title: str,
        did: str = "",
        expected: str = "",
        cause: str = "",
    ) -> None:
        self.side = side
        self.requirement = requirement
        self.title = title
        self.did = did
        self.expected = expected
        self.cause = cause

    BUILD = (
        Side.PROJECT,
        1,
        "Build",
        "Ran the build command in a copy of the folder.",
        "It ends with status 0.",
        "The first error in its output is usually the one to mend.",
    )
    PROTOS = (
        Side.PROJECT,
        2,
        "Proto files",
        "Compared the folder's .proto files with the assignment's.",
        "The same messages, fields and numbers.",
        "The file was edited. Nobody else's program knows of the change: restore the original.",
    )

    CONNECT = (
        Side.SERVER,
        16,
        "Connect",
        "Opened a TCP connection.",
        "It is accepted.",
        "The server is not running, listens on another port, or is behind a firewall.",
    )
    NAME = (
        Side.SERVER,
        2,
        "NAME",
        "Connected and sent NAME.",
        "GREETING.",
        "Read with Request.parseDelimitedFrom(in), and answer with response.writeDelimitedTo(out).",
    )
    LEADER = (
        Side.SERVER,
        4,
        "LEADER",
        "Logged in and sent LEADER.",
        "LEADER, with an entry for each player.",
        "The response is built but never written, or an empty or missing leaderboard file throws.",
    )
    NEW = (
        Side.SERVER,
        6,
        "NEW",
        "Sent NEW from the menu.",
        "TASK, with the board as its image.",
        "The server must read requests in a loop, and answer each of them in any order.",
    )
    OFF_BOARD = (
        Side.SERVER,
        10,
        "Off the board",
        "Fired just past each edge, at -1 and at 99.",
        "ERROR, and the game goes on.",
        "The row and the column are used before both are checked against 0 and the board's size.",
    )
    ROWCOL = (
        Side.SERVER,
        10,
        "ROWCOL",
        "Fired at each hidden cell once.",
        "TASK, with that cell open in the image.",
        "The reply is never written, or its image is taken before the cell is opened.",
    )
    NUMBERING = (Side.SERVER, 10, "Numbering")
    HIT = (
        Side.SERVER,
        10,
        "The hit field",
        "Compared each reply's hit field with the cell in its image.",
        "True for a ship cell, and false for water.",
        "The field is set to a constant, or the cell is looked at after it was overwritten.",
    )
    MARKS = (Side.SERVER, 10, "Marks")
    REPEAT = (
        Side.SERVER,
        10,
        "Repeated cell",
        "Fired again at a hit and at a miss that were already open.",
        "TASK with hit false, the same board, and no progress towards the win.",
        "The server does not test whether a cell is still hidden before it counts a hit.",
    )
    JOIN = (
        Side.SERVER,
        6,
        "Joining",
        "Sent NEW on a second connection, while a game was running.",
        "That game, with its open cells.",
        "Every NEW makes a board. Make one only when there is no game, or the last was won.",
    )
    SHARED_BOARD = (
        Side.SERVER,
        7,
        "Shared board",
        "Joined the game on two connections, and fired from each.",
        "Both are served, and each sees the other's shots.",
        "Each connection makes its own Game. Make one in main, and hand it to every thread.",
    )
    PUSH = (
        Side.SERVER,
        13,
        "Pushes",
        "Fired on one connection, while a teammate's sent nothing.",
        "The teammate is sent a TASK with the new board.",
        "The server writes only to the client that asked. Keep a list of the game's connections, "
        "and write the new board to the others after each shot.",
    )
    WON = (
        Side.SERVER,
        8,
        "WON",
        "Fired until every ship cell was found.",
        "WON, in answer to the twelfth hit.",
        "The count of hits is compared with something other than 12, such as the board's size.",
    )
    TEAM_WON = (
        Side.SERVER,
        8,
        "Teammate told",
        "Won while a teammate was in the game, who then waited and fired once more.",
        "The teammate gets WON too: at once, or in answer to that shot.",
        "Only the thread that took the last shot knows of the win. Tell every player in the game.",
    )
    WIN_LISTED = (
        Side.SERVER,
        8,
        "Win listed",
        "Won a game, and sent LEADER.",
        "The score of the player who fired last has risen.",
        "The win is not recorded, or LEADER answers with other data, such as the starter's.",
    )
    TEAM_LISTED = (
        Side.SERVER,
        8,
        "Teammate listed",
        "Won a game in which a teammate had fired too, and sent LEADER.",
        "The teammate's score has risen as well.",
        "Only the last shooter is credited. Keep the names of the game's players, and credit each.",
    )
    SECOND_GAME = (
        Side.SERVER,
        6,
        "Second game",
        "Sent NEW after WON.",
        "TASK, with a new board on which every cell is hidden.",
        "The won game is never replaced, or its marks and its count of hits are not reset.",
    )
    QUIT = (
        Side.SERVER,
        12,
        "QUIT",
        "Sent QUIT.",
        "BYE.",
        "QUIT falls through to the code for another request.",
    )
    SECOND_LOGIN = (
        Side.SERVER,
        5,
        "Second login",
        "Won, left, logged in again under the same name, and sent LEADER.",
        "One entry for that name, and both winners' scores as they were.",
        "A login makes a new entry or a new leaderboard. Share one, and look the name up first.",
    )
    AFTER_QUIT = (
        Side.SERVER,
        12,
        "After QUIT",
        "Sent QUIT from the menu and left, and then connected again.",
        "The server greets the next client.",
        "The server calls System.exit or closes its ServerSocket, or accept() is not in a loop.",
    )
    AFTER_EXIT = (
        Side.SERVER,
        14,
        "After exit",
        "Sent QUIT in a game and left, and then connected again.",
        "The server greets the next client.",
        "The server calls System.exit or closes its ServerSocket, or accept() is not in a loop.",
    )
    DISCONNECT = (
        Side.SERVER,
        15,
        "Disconnects",
        "Closed and reset connections without QUIT, at the menu and in a game.",
        "The server goes on serving everybody else.",
        "parseDelimitedFrom returns null after a close, and reads and writes throw after a reset. "
        "Catch both for each client, and drop only that client.",
    )

    WINS_ADD_UP = (
        Side.OWNER,
        5,
        "Wins add up",
        "Won again, under a name that had won before.",
        "That name's score rises.",
        "A win replaces the player's entry, where it should add to it.",
    )
    CRASH = (
        Side.OWNER,
        5,
        "Crash",
        "Won, killed the server as with kill -9, started it again and sent LEADER.",
        "The win is still there.",
        "The leaderboard is only in memory, is saved only on leaving, or is not read at the start. "
        "Write and close its file at every win.",
    )
    RACE = (
        Side.OWNER,
        5,
        "Winning at once",
        "Had two new players fire at the same cells at the same moments, until they won.",
        "Each is credited once, and earlier scores stay.",
        "Two threads change the game or the leaderboard at once. Make a shot, with the win and "
        "the saving that follow from it, one synchronized step.",
    )
    POINTS = (Side.OWNER, 9, "Points")
    LOG = (Side.OWNER, 16, "Log")

    REQUESTS = (
        Side.CLIENT,
        2,
        "Requests",
        "Typed a name, and read every request that the client sent.",
        "NAME with that name, and then only Requests, each after its length as a varint.",
        "Build a Request with NAME and the name, and send it with writeDelimitedTo(out).",
    )
    MENU = (
        Side.CLIENT,
        3,
        "Menu",
        "Typed 1 at the menu, and then 2.",
        "LEADER, and then NEW.",
        "The choices have other numbers, or the menu is not in a loop.",
    )
    SHOWS_LEADERS = (
        Side.CLIENT,
        4,
        "Leaderboard",
        "Answered LEADER with three entries.",
        "Their three names on the screen.",
        "The client does not print the name in each entry of response.getLeaderList().",
    )
    SENDS_SHOT = (
        Side.CLIENT,
        10,
        "A shot",
        "Typed a row and a column.",
        "One ROWCOL request that holds both.",
        "Read both numbers first, and call setRow and setColumn on the same Request.",
    )
    SHOWS_BOARD = (
        Side.CLIENT,
        10,
        "The board",
        "Answered a shot with TASK and a changed image.",
        "The new board on the screen.",
        "The client does not print response.getImage() of the reply that it has just read.",
    )
    TAKES_ERROR = (
        Side.CLIENT,
        2,
        "ERROR",
        "Answered a shot with ERROR.",
        "The client lets its player go on.",
        "ERROR needs a case of its own, which shows the message and asks for new input.",
    )
    TAKES_WON = (
        Side.CLIENT,
        3,
        "Menu after WON",
        "Answered a shot with WON, and typed 1 and then 2.",
        "The menu is back: LEADER, and then NEW.",
        "WON does not leave the game's loop, or it leaves the menu's loop too.",
    )
    SHOWS_PUSH = (
        Side.CLIENT,
        13,
        "Live board",
        "Sent a TASK with a teammate's shot while the client waited for input, and typed nothing.",
        "The new board on the screen.",
        "The client reads from the server only after it has sent something. Read and print "
        "responses on a thread of their own.",
    )
    QUITS = (
        Side.CLIENT,
        12,
        "Quitting",
        "Typed 3 at the menu, answered any QUIT with BYE, and closed the connection.",
        "The client ends with status 0 and no stack trace.",
        "It reads on after BYE, when parseDelimitedFrom returns null, or a thread keeps it alive.",
    )
    EXITS = (
        Side.CLIENT,
        14,
        "Typing exit",
        "Typed exit in a game, in place of a row or a column.",
        "The client ends with status 0 and no stack trace, or returns to a working menu.",
        "Compare every line with exit before it is read as a number, and leave at once.",
    )
    NONSENSE = (
        Side.CLIENT,
        11,
        "Nonsense",
        "Typed a word, an empty line and a number out of range, at the menu and in a game.",
        "The client asks again.",
        "Integer.parseInt, nextInt and charAt throw on such input. Catch that inside the loop.",
    )
    SERVER_GONE = (
        Side.CLIENT,
        11,
        "Lost server",
        "Closed the connection, at the menu and in a game, and typed on.",
        "No stack trace and no endless loop.",
        "parseDelimitedFrom returns null once the server has gone, and writing throws. Check for "
        "both, tell the player, and end.",
    )


def checks_of(*sides: Side) -> list[Check]:
    return [check for check in Check if check.side in sides]
