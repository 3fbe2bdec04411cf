"""The fixtures that every test may use."""

from contextlib import ExitStack

import pytest

from tests.rigs.agents import Agents
from tests.rigs.instance import Instance

_INSTANCES = pytest.StashKey[list[Instance]]()


@pytest.fixture
def make_instance(request, tmp_path_factory):
    """Makes separate instances, each checked and ended with the test."""
    made = request.node.stash.setdefault(_INSTANCES, [])
    with ExitStack() as stack:

        def make(**options) -> Instance:
            made.append(Instance(tmp_path_factory.mktemp("i"), **options))
            stack.callback(made[-1].close)
            return made[-1]

        yield make


@pytest.fixture
def instance(make_instance) -> Instance:
    """A scratch Switchboard whose default provider is the fake agent."""
    return make_instance()


@pytest.fixture
def agents(instance):
    """Lets the real agent programs run in `instance`; `agents.use(NAME)` picks the default."""
    with Agents(instance) as running:
        yield running


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """A failure shows each terminal's screen and the end of the backend's log."""
    report = yield
    if report.failed:
        for instance in item.stash.get(_INSTANCES, []):
            report.sections += [(f"terminal {t.tty}", t.text) for t in instance.terminals]
            report.sections.append((instance.paths.log, instance.log[-6000:]))
    return report
