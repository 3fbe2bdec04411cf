"""Many clients at once, and some that are stuck."""

import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from switchboard.api.connection import dial, request_line
from switchboard.api.requests.backend import GetStatus
from switchboard.api.requests.frames import FrameNew, FrameRename, FrameWait
from switchboard.api.requests.tasks import TaskPush
from switchboard.api.requests.views import ViewEnter, ViewFocus, ViewMode
from switchboard.errors import SwitchboardError
from switchboard.model.views import Mode


def all_at_once(desk, requests):
    """Each one's answer, or its refusal."""
    line = threading.Barrier(len(requests))

    def ask(request):
        line.wait()
        try:
            return desk.do(request)
        except SwitchboardError as error:
            return error

    with ThreadPoolExecutor(len(requests)) as pool:
        return list(pool.map(ask, requests))


def test_twenty_switches_queue_and_each_is_told_what_it_did(desk):
    desk.open()
    ids = [desk.do(FrameNew("shop", f"t{n}", here=True)).id for n in range(4)]
    requests = [ViewFocus(view="shop", frame=ids[n % 4]) for n in range(20)]

    answers = all_at_once(desk, requests)
    assert [answer.frame for answer in answers] == [request.frame for request in requests]
    assert desk.frame(desk.shown())["id"] == max(answers, key=lambda a: a.revision).frame


def test_twenty_clients_entering_focusing_and_pushing_each_get_a_true_answer(instance, desk):
    workspace = desk.open()
    desk.hold("shop")
    blog = str(instance.project("blog"))
    pushes = [TaskPush(f"t{n % 3}", "Brief", frame="shop") for n in range(8)]
    others = [ViewEnter(project=blog)] * 6 + [ViewFocus(view="shop", frame="shop")] * 4
    others += [ViewMode(mode, "shop") for mode in Mode]

    answers = all_at_once(desk, pushes + others)
    made = {each.id for each in answers[:8] if not isinstance(each, SwitchboardError)}
    refusals = {each.code for each in answers if isinstance(each, SwitchboardError)}
    assert (len(made), refusals) == (1, {"already_prepared"})
    assert len({each.id for each in answers[8:14]}) == 1
    assert {each.frame for each in answers[14:18]} == {workspace["id"]}
    assert [each.mode for each in answers[18:]] == list(Mode)
    assert len(desk.names()) == 3

    instance.release()
    assert "Brief" in desk.do(FrameWait(made.pop())).answer
    assert desk.agents() == 2


def test_simultaneous_background_pushes_keep_to_their_limit(desk):
    desk.instance.configure(defaults={"max_background": 2})
    desk.open()
    pushes = [TaskPush(f"t{n}", "Brief", frame="shop", background=True) for n in range(6)]

    refused = [each for each in all_at_once(desk, pushes) if isinstance(each, SwitchboardError)]
    assert [each.code for each in refused] == ["too_many"] * 4


def test_clients_that_neither_read_nor_finish_writing_delay_nobody(instance, desk):
    desk.open()
    stuck = [socket.socket(fileno=dial(instance.paths).detach()) for _ in range(40)]
    for number, line in enumerate(stuck):
        line.sendall(request_line("Watch", {}, {}) if number % 2 else b'{"operation": "Get')

    for number in range(400):  # more than a socket holds
        desk.do(FrameRename(f"{'long ' * 30}{number}", "shop"))
    assert desk.frame("shop")["title"].endswith("399")
    assert b"bad_request" in stuck[0].recv(1000)


def test_with_tmux_suspended_reads_are_answered_and_changes_fail_with_the_remedy(instance, desk):
    desk.open()
    desk.child("Fix")
    server = psutil.Process(int(instance.tmux("display-message", "-p", "#{pid}")))
    server.suspend()
    try:
        with pytest.raises(SwitchboardError, match="SIGCONT"):
            desk.show("shop")
        assert len(desk.do(GetStatus(), timeout=4).frames) == 2
        assert desk.do(FrameRename("Renamed", "shop"), timeout=4).title == "Renamed"
    finally:
        server.resume()

    instance.wait_status(lambda status: status["recoveries"] == [])
    desk.show("shop/fix")
    assert desk.shown() == "shop/fix"
