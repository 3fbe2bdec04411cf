"""Which changes of status are news."""

from switchboard_desktop.notices import Notices
from tests.desktop.statuses import frame, recovery, status, view


def follow(*steps):
    """The titles told at each step, and those that stand at the end."""
    notices = Notices()
    told = [[notice.title for notice in notices.follow(status(*parts))] for parts in steps]
    return told, [notice.title for notice in notices.standing.values()]


def test_a_question_is_told_once_and_stands_until_it_is_answered():
    working, asking = [frame("shop", "working")], [frame("shop", "needs-input")]
    told, standing = follow(working, asking, asking, working, asking, working)
    assert told == [[], ["shop needs input"], [], [], ["shop needs input"], []]
    assert standing == []


def test_a_host_that_comes_back_repeats_nothing():
    steps = ([frame("a", s, host="build")] for s in ("working", "needs-input", "offline"))
    told, _ = follow(*steps, [frame("a", "needs-input", host="build")])
    assert told == [[], ["a @ build needs input"], [], []]


def test_a_turn_that_ends_out_of_sight_stands_until_it_is_read():
    steps = [frame("a", "working")], [frame("a", unread=True)]
    assert follow(*steps) == ([[], ["a has finished"]], ["a has finished"])
    assert follow(*steps, [frame("a"), view("a", frame="a")])[1] == []


def test_a_turn_that_ends_in_a_view_is_news_since_its_window_may_be_buried():
    shown = view("a", frame="a")
    told, standing = follow([frame("a", "working"), shown], *[[frame("a"), shown]] * 2)
    assert (told, standing) == ([[], ["a has finished"], []], ["a has finished"])


def test_a_parent_that_hands_over_to_its_child_has_not_finished():
    before = [frame("a", "working"), view("a", frame="a")]
    after = [frame("a"), frame("a/b", "working"), view("a", frame="a/b")]
    assert follow(before, after) == ([[], []], [])


def test_a_frame_with_a_recovery_is_told_of_once():
    broken = [frame("a", "needs-input"), recovery("It broke.", frame="a")]
    assert follow([frame("a")], broken)[0] == [[], ["a needs repair"]]


def test_a_new_tray_tells_only_of_agents_lost_in_a_reboot():
    old = frame("a", "needs-input"), frame("b", unread=True), recovery("Old.", frame="b")
    told, _ = follow([*old, recovery("Lost.", cause="server_lost")])
    assert told == [["Switchboard needs repair"]]
