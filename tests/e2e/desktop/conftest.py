from contextlib import closing

import pytest

from tests.rigs.desktop import X11, Session, Sway


@pytest.fixture
def session(instance):
    with closing(Session(instance)) as started:
        yield started


@pytest.fixture
def x11(instance):
    with closing(X11(instance)) as started:
        yield started


@pytest.fixture
def sway(instance):
    with closing(Sway(instance)) as started:
        yield started
