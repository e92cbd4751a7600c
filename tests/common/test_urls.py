from urllib.parse import unquote

import pytest

from battle.common.urls import is_server_url, split_url, without_secrets


@pytest.mark.parametrize("password", ["a[b", "a]b", "[::1]", "a:b!$&'()*+,;=", "pä℀ss"])
@pytest.mark.parametrize("host", ["db", "redis_cache:6379", "[::1]:5432"])
def test_a_password_may_hold_any_sign_that_cannot_end_it(password, host):
    url = f"redis://me:{password}@{host}/0"
    assert is_server_url(url, ("redis",))
    assert unquote(split_url(url).password) == password
    assert without_secrets(url) == f"redis://{host}/0"
