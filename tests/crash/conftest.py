import pytest

from tests.rigs.desk import Desk


@pytest.fixture
def desk(instance) -> Desk:
    """No backend runs yet."""
    return Desk(instance)
