import pytest

from tests.rigs.desk import Desk


@pytest.fixture
def desk(instance) -> Desk:
    """The workspace `shop` is shown in a view, and its fake agent is ready."""
    desk = Desk(instance)
    desk.open()
    return desk
