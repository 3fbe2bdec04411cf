from contextlib import closing

import pytest

from tests.rigs.books import Books


@pytest.fixture
def books(tmp_path):
    with closing(Books(tmp_path)) as opened:
        yield opened
