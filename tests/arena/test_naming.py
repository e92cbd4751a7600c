import pytest

from battle.arena import naming
from battle.arena.tokens import TokenFile
from tests.arena.test_tokens import VERSION_1


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.setattr(naming, "user_config_path", lambda *_: tmp_path / "settings")
    monkeypatch.chdir(tmp_path)
    for folder in ("ann", "bob", "late/bob"):
        (tmp_path / folder).mkdir(parents=True)
        (tmp_path / folder / "my_bot.py").touch()


def test_programs_of_one_name_are_different_players_and_stay_so(monkeypatch):
    said, commands = [], [f"python {each}/my_bot.py" for each in ("ann", "bob", "late/bob")]
    names = [naming.own_name(command, said.append) for command in commands]
    assert names == ["my_bot", "bob/my_bot", "my_bot-2"]
    assert "--name my_bot" in said[0]
    monkeypatch.chdir("bob")
    assert naming.own_name("python3 -u my_bot.py", said.append) == "bob/my_bot"


def test_the_first_program_to_come_keeps_a_released_token():
    path = naming.default_token_file("my_bot")
    path.parent.mkdir()
    path.write_text(VERSION_1)
    assert naming.own_name("python bob/my_bot.py", print) == "my_bot"
    assert naming.own_name("python ann/my_bot.py", print) == "ann/my_bot"
    assert TokenFile(path, "ws://here/ws").token == "secret"
