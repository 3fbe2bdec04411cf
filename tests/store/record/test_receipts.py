"""What is kept of turns, and of who has seen them."""

from switchboard.store import frames, turns


def test_a_read_receipt_covers_only_what_was_seen_and_never_moves_back(books):
    frame, live = books.frame(), books.store.state.frames
    books.write(frames.add_news, frame)
    seen_early = live[frame.id]
    books.write(frames.add_news, frame)
    books.write(frames.mark_read, seen_early)
    assert live[frame.id].unread
    books.write(frames.mark_read, live[frame.id])
    books.write(frames.mark_read, seen_early)
    assert not live[frame.id].unread


def test_an_unknown_frame_has_had_no_turn(books):
    assert books.run(turns.last_ended(books.store, "nobody")) is None
