import pytest

from battle.common.allowance import Allowance, newcomer
from battle.common.refusal import Refusal

SPENT = Refusal("spent", "Nothing is left.")


def granted(allowance, client, tries, now=0, address="school"):
    return sum(allowance.allows(address, client, now) for _ in range(tries))


def test_one_client_gets_the_first_half_and_one_share_of_the_rest():
    allowance = Allowance(100, 60)
    assert granted(allowance, "greedy", 1000) == 60
    assert [granted(allowance, other, 1000) for other in "abcde"] == [10, 10, 10, 10, 0]
    assert granted(allowance, "greedy", 1000, address="home") == 60
    assert granted(allowance, "greedy", 1000, address=None) == 1000


def test_a_client_that_never_stops_cannot_keep_the_reserve_empty():
    allowance = Allowance(100, 60)
    for second in range(600):
        granted(allowance, "greedy", 100, second)
    assert sum(granted(allowance, other, 1, 600) for other in range(100)) >= 49


def test_a_refused_request_costs_neither_the_address_nor_the_client():
    allowance = Allowance(100, 60)
    granted(allowance, "greedy", 50)
    for _ in range(200):
        with pytest.raises(Refusal, match="other"), allowance.spending("school", "ann", 0, SPENT):
            raise Refusal("other", "For some other reason.")
    assert granted(allowance, "ann", 100) == 10
    with pytest.raises(Refusal, match="Nothing"), allowance.spending("school", "ann", 0, SPENT):
        pytest.fail("The request was let through.")


def test_numbered_names_are_one_newcomer():
    assert newcomer("Bot 17") == newcomer("bot 4711") != newcomer("Bob 17")
