"""Tasks and queued prompts, for people."""

from collections.abc import Iterator

from swbctl.phrases import counted, folder
from swbctl.showing.layout import age, paint, passages, table
from switchboard.api.client import Client
from switchboard.api.wire import ClaimInfo, FrameDetail, PromptInfo
from switchboard.model.frames import FrameState
from switchboard.text import one_line


def pushed(child: FrameDetail, _: Client) -> Iterator[str]:
    place = f" in {folder(child.checkout)}" if child.worktree else ""
    if child.pid or child.background:
        yield paint(f"{child.name} is starting {child.provider}{place}.")
    else:
        yield paint(f"{child.name} is prepared{place}. It starts when its parent is idle.")


def completed(child: FrameDetail, _: Client) -> Iterator[str]:
    if child.state is FrameState.CLOSED:
        yield paint(f"Completed {child.name}.")
    else:
        yield paint(f"{child.name} closes once its parent has claimed the summary.")
        if child.notice:
            yield paint(f"{child.notice.removesuffix('.')}.")


def claimed(claim: ClaimInfo, _: Client) -> Iterator[str]:
    if claim.kind is None:
        yield "Nothing is waiting for this frame."
        return
    heading = claim.kind.capitalize() + (f" from {claim.sender}" if claim.sender else "")
    note = "Next action" if claim.kind == "handoff" else "Purpose"
    yield from list(passages([(heading, claim.text or "(empty)"), (note, claim.note)]))[1:]


def queued(prompt: PromptInfo, _: Client) -> Iterator[str]:
    yield paint(f"Queued as {prompt.id[:8]}{': ' * bool(prompt.reason)}{prompt.reason}.")


def prompts(queue: list[PromptInfo], _: Client) -> Iterator[str]:
    rows = ([prompt.id[:8], age(prompt.created_at), one_line(prompt.text)] for prompt in queue)
    yield from table(rows, ("ID", "AGE", "PROMPT"), "No prompts are queued.")
    if queue and queue[0].reason:
        yield from ("", paint(f"Not delivered yet: {queue[0].reason}."))


def cleared(dropped: list[PromptInfo], _: Client) -> Iterator[str]:
    yield f"Dropped {counted(len(dropped), 'prompt')}."
