from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from collections.abc import Iterable as _Iterable, Mapping as _Mapping
from typing import ClassVar as _ClassVar, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class ClientMessage(_message.Message):
    __slots__ = ("hello", "ping", "rename", "get_profile", "watch_lobby", "create_room", "join_room", "watch_room", "quick_match", "play_bot", "peek_room", "leave", "ready", "rematch", "move", "suggest", "resign", "say", "mute", "draft", "remove_guest", "join_coop", "fire_coop", "link_device", "new_recovery_code", "peek_code", "get_devices", "revoke_device", "delete_me", "preview_deletion", "tournament")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    PING_FIELD_NUMBER: _ClassVar[int]
    RENAME_FIELD_NUMBER: _ClassVar[int]
    GET_PROFILE_FIELD_NUMBER: _ClassVar[int]
    WATCH_LOBBY_FIELD_NUMBER: _ClassVar[int]
    CREATE_ROOM_FIELD_NUMBER: _ClassVar[int]
    JOIN_ROOM_FIELD_NUMBER: _ClassVar[int]
    WATCH_ROOM_FIELD_NUMBER: _ClassVar[int]
    QUICK_MATCH_FIELD_NUMBER: _ClassVar[int]
    PLAY_BOT_FIELD_NUMBER: _ClassVar[int]
    PEEK_ROOM_FIELD_NUMBER: _ClassVar[int]
    LEAVE_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    REMATCH_FIELD_NUMBER: _ClassVar[int]
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SUGGEST_FIELD_NUMBER: _ClassVar[int]
    RESIGN_FIELD_NUMBER: _ClassVar[int]
    SAY_FIELD_NUMBER: _ClassVar[int]
    MUTE_FIELD_NUMBER: _ClassVar[int]
    DRAFT_FIELD_NUMBER: _ClassVar[int]
    REMOVE_GUEST_FIELD_NUMBER: _ClassVar[int]
    JOIN_COOP_FIELD_NUMBER: _ClassVar[int]
    FIRE_COOP_FIELD_NUMBER: _ClassVar[int]
    LINK_DEVICE_FIELD_NUMBER: _ClassVar[int]
    NEW_RECOVERY_CODE_FIELD_NUMBER: _ClassVar[int]
    PEEK_CODE_FIELD_NUMBER: _ClassVar[int]
    GET_DEVICES_FIELD_NUMBER: _ClassVar[int]
    REVOKE_DEVICE_FIELD_NUMBER: _ClassVar[int]
    DELETE_ME_FIELD_NUMBER: _ClassVar[int]
    PREVIEW_DELETION_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    ping: Empty
    rename: Rename
    get_profile: Empty
    watch_lobby: Switch
    create_room: CreateRoom
    join_room: RoomKey
    watch_room: RoomKey
    quick_match: QuickMatch
    play_bot: PlayBot
    peek_room: Code
    leave: Empty
    ready: Switch
    rematch: Switch
    move: Move
    suggest: Empty
    resign: Empty
    say: Say
    mute: Switch
    draft: Move
    remove_guest: Empty
    join_coop: JoinCoop
    fire_coop: CoopShot
    link_device: LinkDevice
    new_recovery_code: Code
    peek_code: Code
    get_devices: Empty
    revoke_device: DeviceId
    delete_me: Empty
    preview_deletion: Empty
    tournament: TournamentRequest
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., ping: _Optional[_Union[Empty, _Mapping]] = ..., rename: _Optional[_Union[Rename, _Mapping]] = ..., get_profile: _Optional[_Union[Empty, _Mapping]] = ..., watch_lobby: _Optional[_Union[Switch, _Mapping]] = ..., create_room: _Optional[_Union[CreateRoom, _Mapping]] = ..., join_room: _Optional[_Union[RoomKey, _Mapping]] = ..., watch_room: _Optional[_Union[RoomKey, _Mapping]] = ..., quick_match: _Optional[_Union[QuickMatch, _Mapping]] = ..., play_bot: _Optional[_Union[PlayBot, _Mapping]] = ..., peek_room: _Optional[_Union[Code, _Mapping]] = ..., leave: _Optional[_Union[Empty, _Mapping]] = ..., ready: _Optional[_Union[Switch, _Mapping]] = ..., rematch: _Optional[_Union[Switch, _Mapping]] = ..., move: _Optional[_Union[Move, _Mapping]] = ..., suggest: _Optional[_Union[Empty, _Mapping]] = ..., resign: _Optional[_Union[Empty, _Mapping]] = ..., say: _Optional[_Union[Say, _Mapping]] = ..., mute: _Optional[_Union[Switch, _Mapping]] = ..., draft: _Optional[_Union[Move, _Mapping]] = ..., remove_guest: _Optional[_Union[Empty, _Mapping]] = ..., join_coop: _Optional[_Union[JoinCoop, _Mapping]] = ..., fire_coop: _Optional[_Union[CoopShot, _Mapping]] = ..., link_device: _Optional[_Union[LinkDevice, _Mapping]] = ..., new_recovery_code: _Optional[_Union[Code, _Mapping]] = ..., peek_code: _Optional[_Union[Code, _Mapping]] = ..., get_devices: _Optional[_Union[Empty, _Mapping]] = ..., revoke_device: _Optional[_Union[DeviceId, _Mapping]] = ..., delete_me: _Optional[_Union[Empty, _Mapping]] = ..., preview_deletion: _Optional[_Union[Empty, _Mapping]] = ..., tournament: _Optional[_Union[TournamentRequest, _Mapping]] = ...) -> None: ...

class ServerMessage(_message.Message):
    __slots__ = ("welcome", "error", "pong", "profile", "lobby", "room", "left", "suggestion", "coop", "announcement", "device_link", "recovery_code", "code_owner", "devices", "deletion", "refresh", "tournament")
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    PONG_FIELD_NUMBER: _ClassVar[int]
    PROFILE_FIELD_NUMBER: _ClassVar[int]
    LOBBY_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    SUGGESTION_FIELD_NUMBER: _ClassVar[int]
    COOP_FIELD_NUMBER: _ClassVar[int]
    ANNOUNCEMENT_FIELD_NUMBER: _ClassVar[int]
    DEVICE_LINK_FIELD_NUMBER: _ClassVar[int]
    RECOVERY_CODE_FIELD_NUMBER: _ClassVar[int]
    CODE_OWNER_FIELD_NUMBER: _ClassVar[int]
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    DELETION_FIELD_NUMBER: _ClassVar[int]
    REFRESH_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    welcome: Welcome
    error: Error
    pong: Empty
    profile: Profile
    lobby: Lobby
    room: Room
    left: Left
    suggestion: Move
    coop: Coop
    announcement: Announcement
    device_link: DeviceLink
    recovery_code: Code
    code_owner: CodeOwner
    devices: Devices
    deletion: Deletion
    refresh: Refresh
    tournament: Tournament
    def __init__(self, welcome: _Optional[_Union[Welcome, _Mapping]] = ..., error: _Optional[_Union[Error, _Mapping]] = ..., pong: _Optional[_Union[Empty, _Mapping]] = ..., profile: _Optional[_Union[Profile, _Mapping]] = ..., lobby: _Optional[_Union[Lobby, _Mapping]] = ..., room: _Optional[_Union[Room, _Mapping]] = ..., left: _Optional[_Union[Left, _Mapping]] = ..., suggestion: _Optional[_Union[Move, _Mapping]] = ..., coop: _Optional[_Union[Coop, _Mapping]] = ..., announcement: _Optional[_Union[Announcement, _Mapping]] = ..., device_link: _Optional[_Union[DeviceLink, _Mapping]] = ..., recovery_code: _Optional[_Union[Code, _Mapping]] = ..., code_owner: _Optional[_Union[CodeOwner, _Mapping]] = ..., devices: _Optional[_Union[Devices, _Mapping]] = ..., deletion: _Optional[_Union[Deletion, _Mapping]] = ..., refresh: _Optional[_Union[Refresh, _Mapping]] = ..., tournament: _Optional[_Union[Tournament, _Mapping]] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Switch(_message.Message):
    __slots__ = ("off",)
    OFF_FIELD_NUMBER: _ClassVar[int]
    off: bool
    def __init__(self, off: _Optional[bool] = ...) -> None: ...

class Square(_message.Message):
    __slots__ = ("row", "column")
    ROW_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    row: int
    column: int
    def __init__(self, row: _Optional[int] = ..., column: _Optional[int] = ...) -> None: ...

class Error(_message.Message):
    __slots__ = ("code", "message")
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    code: str
    message: str
    def __init__(self, code: _Optional[str] = ..., message: _Optional[str] = ...) -> None: ...

class Announcement(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class Refresh(_message.Message):
    __slots__ = ("ended_season",)
    ENDED_SEASON_FIELD_NUMBER: _ClassVar[int]
    ended_season: str
    def __init__(self, ended_season: _Optional[str] = ...) -> None: ...

class Deletion(_message.Message):
    __slots__ = ("erased_coop_names", "kept_coop_names")
    ERASED_COOP_NAMES_FIELD_NUMBER: _ClassVar[int]
    KEPT_COOP_NAMES_FIELD_NUMBER: _ClassVar[int]
    erased_coop_names: _containers.RepeatedScalarFieldContainer[str]
    kept_coop_names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, erased_coop_names: _Optional[_Iterable[str]] = ..., kept_coop_names: _Optional[_Iterable[str]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("name", "token", "bot", "code", "device", "replaces")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    REPLACES_FIELD_NUMBER: _ClassVar[int]
    name: str
    token: str
    bot: bool
    code: str
    device: str
    replaces: str
    def __init__(self, name: _Optional[str] = ..., token: _Optional[str] = ..., bot: _Optional[bool] = ..., code: _Optional[str] = ..., device: _Optional[str] = ..., replaces: _Optional[str] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("token", "name", "seated", "declared_bot", "device", "student")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SEATED_FIELD_NUMBER: _ClassVar[int]
    DECLARED_BOT_FIELD_NUMBER: _ClassVar[int]
    DEVICE_FIELD_NUMBER: _ClassVar[int]
    STUDENT_FIELD_NUMBER: _ClassVar[int]
    token: str
    name: str
    seated: bool
    declared_bot: bool
    device: str
    student: bool
    def __init__(self, token: _Optional[str] = ..., name: _Optional[str] = ..., seated: _Optional[bool] = ..., declared_bot: _Optional[bool] = ..., device: _Optional[str] = ..., student: _Optional[bool] = ...) -> None: ...

class Rename(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: str
    def __init__(self, name: _Optional[str] = ...) -> None: ...

class Profile(_message.Message):
    __slots__ = ("name", "records", "matches", "ratings", "declared_bot", "tournaments")
    NAME_FIELD_NUMBER: _ClassVar[int]
    RECORDS_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    RATINGS_FIELD_NUMBER: _ClassVar[int]
    DECLARED_BOT_FIELD_NUMBER: _ClassVar[int]
    TOURNAMENTS_FIELD_NUMBER: _ClassVar[int]
    name: str
    records: _containers.RepeatedCompositeFieldContainer[Record]
    matches: _containers.RepeatedCompositeFieldContainer[PastMatch]
    ratings: _containers.RepeatedCompositeFieldContainer[GameRating]
    declared_bot: bool
    tournaments: _containers.RepeatedCompositeFieldContainer[OwnTournament]
    def __init__(self, name: _Optional[str] = ..., records: _Optional[_Iterable[_Union[Record, _Mapping]]] = ..., matches: _Optional[_Iterable[_Union[PastMatch, _Mapping]]] = ..., ratings: _Optional[_Iterable[_Union[GameRating, _Mapping]]] = ..., declared_bot: _Optional[bool] = ..., tournaments: _Optional[_Iterable[_Union[OwnTournament, _Mapping]]] = ...) -> None: ...

class Rating(_message.Message):
    __slots__ = ("value", "provisional")
    VALUE_FIELD_NUMBER: _ClassVar[int]
    PROVISIONAL_FIELD_NUMBER: _ClassVar[int]
    value: int
    provisional: bool
    def __init__(self, value: _Optional[int] = ..., provisional: _Optional[bool] = ...) -> None: ...

class GameRating(_message.Message):
    __slots__ = ("game", "rating", "deviation", "matches", "history")
    GAME_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    DEVIATION_FIELD_NUMBER: _ClassVar[int]
    MATCHES_FIELD_NUMBER: _ClassVar[int]
    HISTORY_FIELD_NUMBER: _ClassVar[int]
    game: str
    rating: Rating
    deviation: int
    matches: int
    history: _containers.RepeatedCompositeFieldContainer[RatingPoint]
    def __init__(self, game: _Optional[str] = ..., rating: _Optional[_Union[Rating, _Mapping]] = ..., deviation: _Optional[int] = ..., matches: _Optional[int] = ..., history: _Optional[_Iterable[_Union[RatingPoint, _Mapping]]] = ...) -> None: ...

class RatingPoint(_message.Message):
    __slots__ = ("at", "value")
    AT_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    at: str
    value: int
    def __init__(self, at: _Optional[str] = ..., value: _Optional[int] = ...) -> None: ...

class Record(_message.Message):
    __slots__ = ("game", "against_bots", "wins", "losses", "draws", "score", "captures")
    GAME_FIELD_NUMBER: _ClassVar[int]
    AGAINST_BOTS_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    DRAWS_FIELD_NUMBER: _ClassVar[int]
    SCORE_FIELD_NUMBER: _ClassVar[int]
    CAPTURES_FIELD_NUMBER: _ClassVar[int]
    game: str
    against_bots: bool
    wins: int
    losses: int
    draws: int
    score: int
    captures: int
    def __init__(self, game: _Optional[str] = ..., against_bots: _Optional[bool] = ..., wins: _Optional[int] = ..., losses: _Optional[int] = ..., draws: _Optional[int] = ..., score: _Optional[int] = ..., captures: _Optional[int] = ...) -> None: ...

class PastMatch(_message.Message):
    __slots__ = ("id", "rules", "names", "you", "result", "ended_at", "room", "fixture")
    ID_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    ENDED_AT_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    FIXTURE_FIELD_NUMBER: _ClassVar[int]
    id: str
    rules: str
    names: _containers.RepeatedScalarFieldContainer[str]
    you: int
    result: Result
    ended_at: str
    room: str
    fixture: Fixture
    def __init__(self, id: _Optional[str] = ..., rules: _Optional[str] = ..., names: _Optional[_Iterable[str]] = ..., you: _Optional[int] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., ended_at: _Optional[str] = ..., room: _Optional[str] = ..., fixture: _Optional[_Union[Fixture, _Mapping]] = ...) -> None: ...

class LinkDevice(_message.Message):
    __slots__ = ("page",)
    PAGE_FIELD_NUMBER: _ClassVar[int]
    page: str
    def __init__(self, page: _Optional[str] = ...) -> None: ...

class DeviceLink(_message.Message):
    __slots__ = ("code", "url", "qr", "expires_in_ms")
    CODE_FIELD_NUMBER: _ClassVar[int]
    URL_FIELD_NUMBER: _ClassVar[int]
    QR_FIELD_NUMBER: _ClassVar[int]
    EXPIRES_IN_MS_FIELD_NUMBER: _ClassVar[int]
    code: str
    url: str
    qr: _containers.RepeatedScalarFieldContainer[str]
    expires_in_ms: int
    def __init__(self, code: _Optional[str] = ..., url: _Optional[str] = ..., qr: _Optional[_Iterable[str]] = ..., expires_in_ms: _Optional[int] = ...) -> None: ...

class Code(_message.Message):
    __slots__ = ("code",)
    CODE_FIELD_NUMBER: _ClassVar[int]
    code: str
    def __init__(self, code: _Optional[str] = ...) -> None: ...

class CodeOwner(_message.Message):
    __slots__ = ("name", "you")
    NAME_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    name: str
    you: bool
    def __init__(self, name: _Optional[str] = ..., you: _Optional[bool] = ...) -> None: ...

class Devices(_message.Message):
    __slots__ = ("devices", "recovery_made_at")
    DEVICES_FIELD_NUMBER: _ClassVar[int]
    RECOVERY_MADE_AT_FIELD_NUMBER: _ClassVar[int]
    devices: _containers.RepeatedCompositeFieldContainer[Device]
    recovery_made_at: str
    def __init__(self, devices: _Optional[_Iterable[_Union[Device, _Mapping]]] = ..., recovery_made_at: _Optional[str] = ...) -> None: ...

class Device(_message.Message):
    __slots__ = ("id", "label", "added_at", "seen_at")
    ID_FIELD_NUMBER: _ClassVar[int]
    LABEL_FIELD_NUMBER: _ClassVar[int]
    ADDED_AT_FIELD_NUMBER: _ClassVar[int]
    SEEN_AT_FIELD_NUMBER: _ClassVar[int]
    id: str
    label: str
    added_at: str
    seen_at: str
    def __init__(self, id: _Optional[str] = ..., label: _Optional[str] = ..., added_at: _Optional[str] = ..., seen_at: _Optional[str] = ...) -> None: ...

class DeviceId(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class CreateRoom(_message.Message):
    __slots__ = ("rules", "password", "turn_seconds", "mixed")
    RULES_FIELD_NUMBER: _ClassVar[int]
    PASSWORD_FIELD_NUMBER: _ClassVar[int]
    TURN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    MIXED_FIELD_NUMBER: _ClassVar[int]
    rules: str
    password: str
    turn_seconds: int
    mixed: bool
    def __init__(self, rules: _Optional[str] = ..., password: _Optional[str] = ..., turn_seconds: _Optional[int] = ..., mixed: _Optional[bool] = ...) -> None: ...

class RoomKey(_message.Message):
    __slots__ = ("code", "password")
    CODE_FIELD_NUMBER: _ClassVar[int]
    PASSWORD_FIELD_NUMBER: _ClassVar[int]
    code: str
    password: str
    def __init__(self, code: _Optional[str] = ..., password: _Optional[str] = ...) -> None: ...

class QuickMatch(_message.Message):
    __slots__ = ("rules", "mixed")
    RULES_FIELD_NUMBER: _ClassVar[int]
    MIXED_FIELD_NUMBER: _ClassVar[int]
    rules: str
    mixed: bool
    def __init__(self, rules: _Optional[str] = ..., mixed: _Optional[bool] = ...) -> None: ...

class PlayBot(_message.Message):
    __slots__ = ("rules", "level", "turn_seconds")
    RULES_FIELD_NUMBER: _ClassVar[int]
    LEVEL_FIELD_NUMBER: _ClassVar[int]
    TURN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    rules: str
    level: str
    turn_seconds: int
    def __init__(self, rules: _Optional[str] = ..., level: _Optional[str] = ..., turn_seconds: _Optional[int] = ...) -> None: ...

class Say(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class Lobby(_message.Message):
    __slots__ = ("rooms", "online")
    ROOMS_FIELD_NUMBER: _ClassVar[int]
    ONLINE_FIELD_NUMBER: _ClassVar[int]
    rooms: _containers.RepeatedCompositeFieldContainer[Listing]
    online: int
    def __init__(self, rooms: _Optional[_Iterable[_Union[Listing, _Mapping]]] = ..., online: _Optional[int] = ...) -> None: ...

class Listing(_message.Message):
    __slots__ = ("code", "rules", "phase", "names", "spectators", "host_away", "terms")
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    SPECTATORS_FIELD_NUMBER: _ClassVar[int]
    HOST_AWAY_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    code: str
    rules: str
    phase: Room.Phase
    names: _containers.RepeatedScalarFieldContainer[str]
    spectators: int
    host_away: bool
    terms: Terms
    def __init__(self, code: _Optional[str] = ..., rules: _Optional[str] = ..., phase: _Optional[_Union[Room.Phase, str]] = ..., names: _Optional[_Iterable[str]] = ..., spectators: _Optional[int] = ..., host_away: _Optional[bool] = ..., terms: _Optional[_Union[Terms, _Mapping]] = ...) -> None: ...

class Terms(_message.Message):
    __slots__ = ("turn_seconds", "rated", "badges")
    TURN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    RATED_FIELD_NUMBER: _ClassVar[int]
    BADGES_FIELD_NUMBER: _ClassVar[int]
    turn_seconds: int
    rated: bool
    badges: _containers.RepeatedCompositeFieldContainer[Badge]
    def __init__(self, turn_seconds: _Optional[int] = ..., rated: _Optional[bool] = ..., badges: _Optional[_Iterable[_Union[Badge, _Mapping]]] = ...) -> None: ...

class Badge(_message.Message):
    __slots__ = ("rating", "declared_bot")
    RATING_FIELD_NUMBER: _ClassVar[int]
    DECLARED_BOT_FIELD_NUMBER: _ClassVar[int]
    rating: Rating
    declared_bot: bool
    def __init__(self, rating: _Optional[_Union[Rating, _Mapping]] = ..., declared_bot: _Optional[bool] = ...) -> None: ...

class Room(_message.Message):
    __slots__ = ("code", "rules", "game", "phase", "private", "quick", "seats", "you", "spectators", "muted", "match", "chat", "snapshot", "terms", "fixture")
    class Phase(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        WAITING: _ClassVar[Room.Phase]
        PLAYING: _ClassVar[Room.Phase]
        FINISHED: _ClassVar[Room.Phase]
    WAITING: Room.Phase
    PLAYING: Room.Phase
    FINISHED: Room.Phase
    CODE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    GAME_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    PRIVATE_FIELD_NUMBER: _ClassVar[int]
    QUICK_FIELD_NUMBER: _ClassVar[int]
    SEATS_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    SPECTATORS_FIELD_NUMBER: _ClassVar[int]
    MUTED_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    CHAT_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    TERMS_FIELD_NUMBER: _ClassVar[int]
    FIXTURE_FIELD_NUMBER: _ClassVar[int]
    code: str
    rules: str
    game: str
    phase: Room.Phase
    private: bool
    quick: bool
    seats: _containers.RepeatedCompositeFieldContainer[Seat]
    you: int
    spectators: int
    muted: bool
    match: Match
    chat: _containers.RepeatedCompositeFieldContainer[ChatLine]
    snapshot: bool
    terms: Terms
    fixture: Fixture
    def __init__(self, code: _Optional[str] = ..., rules: _Optional[str] = ..., game: _Optional[str] = ..., phase: _Optional[_Union[Room.Phase, str]] = ..., private: _Optional[bool] = ..., quick: _Optional[bool] = ..., seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., you: _Optional[int] = ..., spectators: _Optional[int] = ..., muted: _Optional[bool] = ..., match: _Optional[_Union[Match, _Mapping]] = ..., chat: _Optional[_Iterable[_Union[ChatLine, _Mapping]]] = ..., snapshot: _Optional[bool] = ..., terms: _Optional[_Union[Terms, _Mapping]] = ..., fixture: _Optional[_Union[Fixture, _Mapping]] = ...) -> None: ...

class Seat(_message.Message):
    __slots__ = ("name", "bot", "ready", "away", "forfeit_in_ms", "left")
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    READY_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    FORFEIT_IN_MS_FIELD_NUMBER: _ClassVar[int]
    LEFT_FIELD_NUMBER: _ClassVar[int]
    name: str
    bot: str
    ready: bool
    away: bool
    forfeit_in_ms: int
    left: bool
    def __init__(self, name: _Optional[str] = ..., bot: _Optional[str] = ..., ready: _Optional[bool] = ..., away: _Optional[bool] = ..., forfeit_in_ms: _Optional[int] = ..., left: _Optional[bool] = ...) -> None: ...

class ChatLine(_message.Message):
    __slots__ = ("name", "text", "yours")
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    YOURS_FIELD_NUMBER: _ClassVar[int]
    name: str
    text: str
    yours: bool
    def __init__(self, name: _Optional[str] = ..., text: _Optional[str] = ..., yours: _Optional[bool] = ...) -> None: ...

class Left(_message.Message):
    __slots__ = ("reason",)
    REASON_FIELD_NUMBER: _ClassVar[int]
    reason: str
    def __init__(self, reason: _Optional[str] = ...) -> None: ...

class Match(_message.Message):
    __slots__ = ("id", "state", "first", "to_move", "time_left_ms", "time_allowed_ms", "paused", "log", "result", "duel", "gomoku")
    ID_FIELD_NUMBER: _ClassVar[int]
    STATE_FIELD_NUMBER: _ClassVar[int]
    FIRST_FIELD_NUMBER: _ClassVar[int]
    TO_MOVE_FIELD_NUMBER: _ClassVar[int]
    TIME_LEFT_MS_FIELD_NUMBER: _ClassVar[int]
    TIME_ALLOWED_MS_FIELD_NUMBER: _ClassVar[int]
    PAUSED_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    DUEL_FIELD_NUMBER: _ClassVar[int]
    GOMOKU_FIELD_NUMBER: _ClassVar[int]
    id: str
    state: int
    first: int
    to_move: _containers.RepeatedScalarFieldContainer[int]
    time_left_ms: int
    time_allowed_ms: int
    paused: bool
    log: _containers.RepeatedCompositeFieldContainer[LogEntry]
    result: Result
    duel: DuelView
    gomoku: GomokuView
    def __init__(self, id: _Optional[str] = ..., state: _Optional[int] = ..., first: _Optional[int] = ..., to_move: _Optional[_Iterable[int]] = ..., time_left_ms: _Optional[int] = ..., time_allowed_ms: _Optional[int] = ..., paused: _Optional[bool] = ..., log: _Optional[_Iterable[_Union[LogEntry, _Mapping]]] = ..., result: _Optional[_Union[Result, _Mapping]] = ..., duel: _Optional[_Union[DuelView, _Mapping]] = ..., gomoku: _Optional[_Union[GomokuView, _Mapping]] = ...) -> None: ...

class Move(_message.Message):
    __slots__ = ("state", "deploy", "fire", "stone")
    STATE_FIELD_NUMBER: _ClassVar[int]
    DEPLOY_FIELD_NUMBER: _ClassVar[int]
    FIRE_FIELD_NUMBER: _ClassVar[int]
    STONE_FIELD_NUMBER: _ClassVar[int]
    state: int
    deploy: Fleet
    fire: Square
    stone: Square
    def __init__(self, state: _Optional[int] = ..., deploy: _Optional[_Union[Fleet, _Mapping]] = ..., fire: _Optional[_Union[Square, _Mapping]] = ..., stone: _Optional[_Union[Square, _Mapping]] = ...) -> None: ...

class LogEntry(_message.Message):
    __slots__ = ("seat", "deployed", "shot", "passed", "stone", "timed_out")
    SEAT_FIELD_NUMBER: _ClassVar[int]
    DEPLOYED_FIELD_NUMBER: _ClassVar[int]
    SHOT_FIELD_NUMBER: _ClassVar[int]
    PASSED_FIELD_NUMBER: _ClassVar[int]
    STONE_FIELD_NUMBER: _ClassVar[int]
    TIMED_OUT_FIELD_NUMBER: _ClassVar[int]
    seat: int
    deployed: Empty
    shot: Shot
    passed: Empty
    stone: Square
    timed_out: bool
    def __init__(self, seat: _Optional[int] = ..., deployed: _Optional[_Union[Empty, _Mapping]] = ..., shot: _Optional[_Union[Shot, _Mapping]] = ..., passed: _Optional[_Union[Empty, _Mapping]] = ..., stone: _Optional[_Union[Square, _Mapping]] = ..., timed_out: _Optional[bool] = ...) -> None: ...

class Result(_message.Message):
    __slots__ = ("winner", "reason", "duration_ms", "counted", "rating")
    WINNER_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    DURATION_MS_FIELD_NUMBER: _ClassVar[int]
    COUNTED_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    winner: int
    reason: str
    duration_ms: int
    counted: bool
    rating: Rated
    def __init__(self, winner: _Optional[int] = ..., reason: _Optional[str] = ..., duration_ms: _Optional[int] = ..., counted: _Optional[bool] = ..., rating: _Optional[_Union[Rated, _Mapping]] = ...) -> None: ...

class Rated(_message.Message):
    __slots__ = ("changes", "unrated", "last_today")
    CHANGES_FIELD_NUMBER: _ClassVar[int]
    UNRATED_FIELD_NUMBER: _ClassVar[int]
    LAST_TODAY_FIELD_NUMBER: _ClassVar[int]
    changes: _containers.RepeatedCompositeFieldContainer[RatingChange]
    unrated: str
    last_today: bool
    def __init__(self, changes: _Optional[_Iterable[_Union[RatingChange, _Mapping]]] = ..., unrated: _Optional[str] = ..., last_today: _Optional[bool] = ...) -> None: ...

class RatingChange(_message.Message):
    __slots__ = ("rating", "change")
    RATING_FIELD_NUMBER: _ClassVar[int]
    CHANGE_FIELD_NUMBER: _ClassVar[int]
    rating: Rating
    change: int
    def __init__(self, rating: _Optional[_Union[Rating, _Mapping]] = ..., change: _Optional[int] = ...) -> None: ...

class DuelView(_message.Message):
    __slots__ = ("deploying", "fleet", "waters", "scores")
    DEPLOYING_FIELD_NUMBER: _ClassVar[int]
    FLEET_FIELD_NUMBER: _ClassVar[int]
    WATERS_FIELD_NUMBER: _ClassVar[int]
    SCORES_FIELD_NUMBER: _ClassVar[int]
    deploying: bool
    fleet: _containers.RepeatedScalarFieldContainer[int]
    waters: _containers.RepeatedCompositeFieldContainer[Waters]
    scores: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, deploying: _Optional[bool] = ..., fleet: _Optional[_Iterable[int]] = ..., waters: _Optional[_Iterable[_Union[Waters, _Mapping]]] = ..., scores: _Optional[_Iterable[int]] = ...) -> None: ...

class Waters(_message.Message):
    __slots__ = ("shots", "contents", "sunk")
    SHOTS_FIELD_NUMBER: _ClassVar[int]
    CONTENTS_FIELD_NUMBER: _ClassVar[int]
    SUNK_FIELD_NUMBER: _ClassVar[int]
    shots: str
    contents: str
    sunk: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, shots: _Optional[str] = ..., contents: _Optional[str] = ..., sunk: _Optional[_Iterable[int]] = ...) -> None: ...

class Fleet(_message.Message):
    __slots__ = ("ships",)
    SHIPS_FIELD_NUMBER: _ClassVar[int]
    ships: _containers.RepeatedCompositeFieldContainer[Placement]
    def __init__(self, ships: _Optional[_Iterable[_Union[Placement, _Mapping]]] = ...) -> None: ...

class Placement(_message.Message):
    __slots__ = ("row", "column", "vertical")
    ROW_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    VERTICAL_FIELD_NUMBER: _ClassVar[int]
    row: int
    column: int
    vertical: bool
    def __init__(self, row: _Optional[int] = ..., column: _Optional[int] = ..., vertical: _Optional[bool] = ...) -> None: ...

class Shot(_message.Message):
    __slots__ = ("opened", "sunk", "points")
    OPENED_FIELD_NUMBER: _ClassVar[int]
    SUNK_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    opened: _containers.RepeatedCompositeFieldContainer[Opening]
    sunk: _containers.RepeatedCompositeFieldContainer[SunkShip]
    points: int
    def __init__(self, opened: _Optional[_Iterable[_Union[Opening, _Mapping]]] = ..., sunk: _Optional[_Iterable[_Union[SunkShip, _Mapping]]] = ..., points: _Optional[int] = ...) -> None: ...

class Opening(_message.Message):
    __slots__ = ("row", "column", "found", "wave")
    class Found(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
        __slots__ = ()
        WATER: _ClassVar[Opening.Found]
        SHIP: _ClassVar[Opening.Found]
        ICEBERG: _ClassVar[Opening.Found]
        MINE: _ClassVar[Opening.Found]
    WATER: Opening.Found
    SHIP: Opening.Found
    ICEBERG: Opening.Found
    MINE: Opening.Found
    ROW_FIELD_NUMBER: _ClassVar[int]
    COLUMN_FIELD_NUMBER: _ClassVar[int]
    FOUND_FIELD_NUMBER: _ClassVar[int]
    WAVE_FIELD_NUMBER: _ClassVar[int]
    row: int
    column: int
    found: Opening.Found
    wave: int
    def __init__(self, row: _Optional[int] = ..., column: _Optional[int] = ..., found: _Optional[_Union[Opening.Found, str]] = ..., wave: _Optional[int] = ...) -> None: ...

class SunkShip(_message.Message):
    __slots__ = ("name", "squares")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SQUARES_FIELD_NUMBER: _ClassVar[int]
    name: str
    squares: _containers.RepeatedCompositeFieldContainer[Square]
    def __init__(self, name: _Optional[str] = ..., squares: _Optional[_Iterable[_Union[Square, _Mapping]]] = ...) -> None: ...

class GomokuView(_message.Message):
    __slots__ = ("board", "last", "line")
    BOARD_FIELD_NUMBER: _ClassVar[int]
    LAST_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    board: str
    last: Square
    line: _containers.RepeatedCompositeFieldContainer[Square]
    def __init__(self, board: _Optional[str] = ..., last: _Optional[_Union[Square, _Mapping]] = ..., line: _Optional[_Iterable[_Union[Square, _Mapping]]] = ...) -> None: ...

class JoinCoop(_message.Message):
    __slots__ = ("off", "last_game")
    OFF_FIELD_NUMBER: _ClassVar[int]
    LAST_GAME_FIELD_NUMBER: _ClassVar[int]
    off: bool
    last_game: int
    def __init__(self, off: _Optional[bool] = ..., last_game: _Optional[int] = ...) -> None: ...

class CoopShot(_message.Message):
    __slots__ = ("game", "square")
    GAME_FIELD_NUMBER: _ClassVar[int]
    SQUARE_FIELD_NUMBER: _ClassVar[int]
    game: int
    square: Square
    def __init__(self, game: _Optional[int] = ..., square: _Optional[_Union[Square, _Mapping]] = ...) -> None: ...

class Coop(_message.Message):
    __slots__ = ("game", "board", "columns", "hits_left", "names", "players", "log", "snapshot", "win", "you", "previous")
    GAME_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    HITS_LEFT_FIELD_NUMBER: _ClassVar[int]
    NAMES_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    LOG_FIELD_NUMBER: _ClassVar[int]
    SNAPSHOT_FIELD_NUMBER: _ClassVar[int]
    WIN_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    PREVIOUS_FIELD_NUMBER: _ClassVar[int]
    game: int
    board: str
    columns: int
    hits_left: int
    names: _containers.RepeatedScalarFieldContainer[str]
    players: int
    log: _containers.RepeatedCompositeFieldContainer[CoopOpening]
    snapshot: bool
    win: CoopWin
    you: str
    previous: CoopOutcome
    def __init__(self, game: _Optional[int] = ..., board: _Optional[str] = ..., columns: _Optional[int] = ..., hits_left: _Optional[int] = ..., names: _Optional[_Iterable[str]] = ..., players: _Optional[int] = ..., log: _Optional[_Iterable[_Union[CoopOpening, _Mapping]]] = ..., snapshot: _Optional[bool] = ..., win: _Optional[_Union[CoopWin, _Mapping]] = ..., you: _Optional[str] = ..., previous: _Optional[_Union[CoopOutcome, _Mapping]] = ...) -> None: ...

class CoopOutcome(_message.Message):
    __slots__ = ("game", "win", "counted", "finisher", "cancelled")
    GAME_FIELD_NUMBER: _ClassVar[int]
    WIN_FIELD_NUMBER: _ClassVar[int]
    COUNTED_FIELD_NUMBER: _ClassVar[int]
    FINISHER_FIELD_NUMBER: _ClassVar[int]
    CANCELLED_FIELD_NUMBER: _ClassVar[int]
    game: int
    win: CoopWin
    counted: bool
    finisher: str
    cancelled: bool
    def __init__(self, game: _Optional[int] = ..., win: _Optional[_Union[CoopWin, _Mapping]] = ..., counted: _Optional[bool] = ..., finisher: _Optional[str] = ..., cancelled: _Optional[bool] = ...) -> None: ...

class CoopOpening(_message.Message):
    __slots__ = ("name", "square", "hit")
    NAME_FIELD_NUMBER: _ClassVar[int]
    SQUARE_FIELD_NUMBER: _ClassVar[int]
    HIT_FIELD_NUMBER: _ClassVar[int]
    name: str
    square: Square
    hit: bool
    def __init__(self, name: _Optional[str] = ..., square: _Optional[_Union[Square, _Mapping]] = ..., hit: _Optional[bool] = ...) -> None: ...

class CoopWin(_message.Message):
    __slots__ = ("points", "saved")
    POINTS_FIELD_NUMBER: _ClassVar[int]
    SAVED_FIELD_NUMBER: _ClassVar[int]
    points: int
    saved: bool
    def __init__(self, points: _Optional[int] = ..., saved: _Optional[bool] = ...) -> None: ...

class TournamentRequest(_message.Message):
    __slots__ = ("id", "create", "watch", "join", "withdraw", "withdraw_and_join", "start", "skip_break", "finish", "cancel", "remove")
    ID_FIELD_NUMBER: _ClassVar[int]
    CREATE_FIELD_NUMBER: _ClassVar[int]
    WATCH_FIELD_NUMBER: _ClassVar[int]
    JOIN_FIELD_NUMBER: _ClassVar[int]
    WITHDRAW_FIELD_NUMBER: _ClassVar[int]
    WITHDRAW_AND_JOIN_FIELD_NUMBER: _ClassVar[int]
    START_FIELD_NUMBER: _ClassVar[int]
    SKIP_BREAK_FIELD_NUMBER: _ClassVar[int]
    FINISH_FIELD_NUMBER: _ClassVar[int]
    CANCEL_FIELD_NUMBER: _ClassVar[int]
    REMOVE_FIELD_NUMBER: _ClassVar[int]
    id: str
    create: NewTournament
    watch: Switch
    join: Empty
    withdraw: Empty
    withdraw_and_join: Empty
    start: Empty
    skip_break: Empty
    finish: Empty
    cancel: Empty
    remove: int
    def __init__(self, id: _Optional[str] = ..., create: _Optional[_Union[NewTournament, _Mapping]] = ..., watch: _Optional[_Union[Switch, _Mapping]] = ..., join: _Optional[_Union[Empty, _Mapping]] = ..., withdraw: _Optional[_Union[Empty, _Mapping]] = ..., withdraw_and_join: _Optional[_Union[Empty, _Mapping]] = ..., start: _Optional[_Union[Empty, _Mapping]] = ..., skip_break: _Optional[_Union[Empty, _Mapping]] = ..., finish: _Optional[_Union[Empty, _Mapping]] = ..., cancel: _Optional[_Union[Empty, _Mapping]] = ..., remove: _Optional[int] = ...) -> None: ...

class NewTournament(_message.Message):
    __slots__ = ("title", "rules", "turn_seconds", "system", "open_to", "rounds", "break_seconds")
    TITLE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    TURN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    OPEN_TO_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    BREAK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    title: str
    rules: str
    turn_seconds: int
    system: str
    open_to: str
    rounds: int
    break_seconds: int
    def __init__(self, title: _Optional[str] = ..., rules: _Optional[str] = ..., turn_seconds: _Optional[int] = ..., system: _Optional[str] = ..., open_to: _Optional[str] = ..., rounds: _Optional[int] = ..., break_seconds: _Optional[int] = ...) -> None: ...

class Tournament(_message.Message):
    __slots__ = ("id", "title", "rules", "turn_seconds", "system", "open_to", "break_seconds", "organiser", "phase", "round", "rounds", "break_left_ms", "joinable", "standings", "games", "you", "yours", "removed", "waits_for")
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    RULES_FIELD_NUMBER: _ClassVar[int]
    TURN_SECONDS_FIELD_NUMBER: _ClassVar[int]
    SYSTEM_FIELD_NUMBER: _ClassVar[int]
    OPEN_TO_FIELD_NUMBER: _ClassVar[int]
    BREAK_SECONDS_FIELD_NUMBER: _ClassVar[int]
    ORGANISER_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    ROUNDS_FIELD_NUMBER: _ClassVar[int]
    BREAK_LEFT_MS_FIELD_NUMBER: _ClassVar[int]
    JOINABLE_FIELD_NUMBER: _ClassVar[int]
    STANDINGS_FIELD_NUMBER: _ClassVar[int]
    GAMES_FIELD_NUMBER: _ClassVar[int]
    YOU_FIELD_NUMBER: _ClassVar[int]
    YOURS_FIELD_NUMBER: _ClassVar[int]
    REMOVED_FIELD_NUMBER: _ClassVar[int]
    WAITS_FOR_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    rules: str
    turn_seconds: int
    system: str
    open_to: str
    break_seconds: int
    organiser: str
    phase: str
    round: int
    rounds: int
    break_left_ms: int
    joinable: bool
    standings: _containers.RepeatedCompositeFieldContainer[Entrant]
    games: _containers.RepeatedCompositeFieldContainer[TournamentGame]
    you: int
    yours: bool
    removed: bool
    waits_for: str
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., rules: _Optional[str] = ..., turn_seconds: _Optional[int] = ..., system: _Optional[str] = ..., open_to: _Optional[str] = ..., break_seconds: _Optional[int] = ..., organiser: _Optional[str] = ..., phase: _Optional[str] = ..., round: _Optional[int] = ..., rounds: _Optional[int] = ..., break_left_ms: _Optional[int] = ..., joinable: _Optional[bool] = ..., standings: _Optional[_Iterable[_Union[Entrant, _Mapping]]] = ..., games: _Optional[_Iterable[_Union[TournamentGame, _Mapping]]] = ..., you: _Optional[int] = ..., yours: _Optional[bool] = ..., removed: _Optional[bool] = ..., waits_for: _Optional[str] = ...) -> None: ...

class OwnTournament(_message.Message):
    __slots__ = ("id", "title", "phase", "round", "changed_at", "yours", "status", "rank")
    ID_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    PHASE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    CHANGED_AT_FIELD_NUMBER: _ClassVar[int]
    YOURS_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    id: str
    title: str
    phase: str
    round: int
    changed_at: str
    yours: bool
    status: str
    rank: int
    def __init__(self, id: _Optional[str] = ..., title: _Optional[str] = ..., phase: _Optional[str] = ..., round: _Optional[int] = ..., changed_at: _Optional[str] = ..., yours: _Optional[bool] = ..., status: _Optional[str] = ..., rank: _Optional[int] = ...) -> None: ...

class Entrant(_message.Message):
    __slots__ = ("number", "name", "bot", "status", "away", "rank", "points", "buchholz", "sonneborn_berger", "wins", "draws", "losses", "results", "rating")
    NUMBER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    BOT_FIELD_NUMBER: _ClassVar[int]
    STATUS_FIELD_NUMBER: _ClassVar[int]
    AWAY_FIELD_NUMBER: _ClassVar[int]
    RANK_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    BUCHHOLZ_FIELD_NUMBER: _ClassVar[int]
    SONNEBORN_BERGER_FIELD_NUMBER: _ClassVar[int]
    WINS_FIELD_NUMBER: _ClassVar[int]
    DRAWS_FIELD_NUMBER: _ClassVar[int]
    LOSSES_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    RATING_FIELD_NUMBER: _ClassVar[int]
    number: int
    name: str
    bot: bool
    status: str
    away: bool
    rank: int
    points: float
    buchholz: float
    sonneborn_berger: float
    wins: int
    draws: int
    losses: int
    results: str
    rating: Rating
    def __init__(self, number: _Optional[int] = ..., name: _Optional[str] = ..., bot: _Optional[bool] = ..., status: _Optional[str] = ..., away: _Optional[bool] = ..., rank: _Optional[int] = ..., points: _Optional[float] = ..., buchholz: _Optional[float] = ..., sonneborn_berger: _Optional[float] = ..., wins: _Optional[int] = ..., draws: _Optional[int] = ..., losses: _Optional[int] = ..., results: _Optional[str] = ..., rating: _Optional[_Union[Rating, _Mapping]] = ...) -> None: ...

class TournamentGame(_message.Message):
    __slots__ = ("round", "board", "players", "points", "reason", "room", "match")
    ROUND_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    PLAYERS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    REASON_FIELD_NUMBER: _ClassVar[int]
    ROOM_FIELD_NUMBER: _ClassVar[int]
    MATCH_FIELD_NUMBER: _ClassVar[int]
    round: int
    board: int
    players: _containers.RepeatedScalarFieldContainer[int]
    points: _containers.RepeatedScalarFieldContainer[float]
    reason: str
    room: str
    match: str
    def __init__(self, round: _Optional[int] = ..., board: _Optional[int] = ..., players: _Optional[_Iterable[int]] = ..., points: _Optional[_Iterable[float]] = ..., reason: _Optional[str] = ..., room: _Optional[str] = ..., match: _Optional[str] = ...) -> None: ...

class Fixture(_message.Message):
    __slots__ = ("tournament", "title", "round", "board")
    TOURNAMENT_FIELD_NUMBER: _ClassVar[int]
    TITLE_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    tournament: str
    title: str
    round: int
    board: int
    def __init__(self, tournament: _Optional[str] = ..., title: _Optional[str] = ..., round: _Optional[int] = ..., board: _Optional[int] = ...) -> None: ...
