import pytest

from support.pretend_card import pretend_card


@pytest.fixture
def card(tmp_path):
    """One for each test, since these look at what has happened on it."""
    return pretend_card(tmp_path / "card")
