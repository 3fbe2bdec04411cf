"""Other hosts for the instance under test."""

from contextlib import ExitStack, closing

import pytest

from tests.rigs.sshd import Sshd


@pytest.fixture
def make_host(make_instance):
    """Makes an instance with an sshd. The links are cut before any instance is ended."""
    with ExitStack() as stack:
        yield lambda **options: stack.enter_context(closing(Sshd(make_instance(**options))))


@pytest.fixture
def box(instance, make_host) -> Sshd:
    """Online, under the name `box`."""
    made = make_host()
    made.add(instance, "box")
    return made
