"""Everything that is live on a host. The store keeps it equal to its own rows."""

from collections.abc import Iterator

from switchboard.model.frames import Frame, Project, WorkContext
from switchboard.model.launches import Launch
from switchboard.model.payloads import ControlTurn, Payload, PayloadState, TurnState
from switchboard.model.recoveries import Cause, Recovery
from switchboard.model.transitions import Transition, TransitionKind, TransitionState
from switchboard.model.views import View
from switchboard.model.worktrees import ContainerRun


class State:
    """Each table is in the order in which its rows were made."""

    def __init__(self) -> None:
        self.projects: dict[str, Project] = {}
        self.views: dict[str, View] = {}
        self.frames: dict[str, Frame] = {}
        self.contexts: dict[str, WorkContext] = {}
        self.launches: dict[str, Launch] = {}  # by frame, since a frame has at most one
        self.transitions: dict[str, Transition] = {}
        self.payloads: dict[str, Payload] = {}
        self.control_turns: dict[str, ControlTurn] = {}  # by payload, likewise
        self.recoveries: dict[str, Recovery] = {}
        self.containers: dict[str, ContainerRun] = {}  # by launch

    def launch(self, launch_id: str) -> Launch | None:
        return next((each for each in self.launches.values() if each.id == launch_id), None)

    def workspace(self, project: str) -> Frame:
        return next(f for f in self.frames.values() if f.project == project and not f.parent)

    def children(self, frame: Frame) -> list[Frame]:
        return [child for child in self.frames.values() if child.parent == frame.id]

    def lineage(self, frame: Frame) -> list[Frame]:
        """From the workspace down to `frame`."""
        parent = self.frames.get(frame.parent or "")
        return [*self.lineage(parent), frame] if parent else [frame]

    def tree(self) -> Iterator[Frame]:
        """The open frames in sidebar order: projects as added, each parent above its children."""
        below: dict[str | None, list[Frame]] = {}
        for frame in self.frames.values():
            below.setdefault(frame.parent, []).append(frame)
        stack = below.get(None, [])[::-1]
        while stack:
            yield (frame := stack.pop())
            stack += below.get(frame.id, [])[::-1]

    def family(self, frame: Frame) -> list[Frame]:
        """`frame` and everything open below it, in sidebar order."""
        return [each for each in self.tree() if frame in self.lineage(each)]

    def foreground(self, checkout: str) -> Frame | None:
        context = self.contexts.get(checkout)
        return self.frames.get(context.foreground or "") if context else None

    def showing(self, frame: str) -> View | None:
        return next((view for view in self.views.values() if view.frame == frame), None)

    def prepared(self, frame: str) -> Transition | None:
        """The transition that will run when this frame's turn ends."""
        for transition in self.transitions.values():
            if transition.source == frame and transition.state is TransitionState.PREPARED:
                return transition
        return None

    def push_making(self, child: str) -> Transition | None:
        """The push for which this frame waits, until its parent's turn ends."""
        wanted = child, TransitionKind.PUSH, TransitionState.PREPARED
        moves = self.transitions.values()
        return next((m for m in moves if (m.target, m.kind, m.state) == wanted), None)

    def payload_of(self, transition: Transition) -> Payload | None:
        return next((p for p in self.payloads.values() if p.transition == transition.id), None)

    def waiting(self, frame: str) -> list[Payload]:
        """What this frame can claim, oldest first."""
        return [
            payload
            for payload in self.payloads.values()
            if payload.frame == frame and payload.state is PayloadState.WAITING
        ]

    def turn_under_way(self, frame: str) -> ControlTurn | None:
        turns = self.control_turns.values()
        return next((turn for turn in turns if turn.frame == frame and turn.under_way), None)

    def next_turn(self, frame: str) -> ControlTurn | None:
        """The control turn under way, or else that of the oldest payload that has one."""
        turns = (self.control_turns.get(payload.id) for payload in self.waiting(frame))
        return self.turn_under_way(frame) or next(filter(None, turns), None)

    def is_pending(self, payload: Payload) -> bool:
        """Whether it has a control turn that is yet to be tried."""
        turn = self.control_turns.get(payload.id)
        return turn is not None and turn.state is TurnState.PENDING

    def recovery(self, cause: Cause, subject: str) -> Recovery | None:
        standing = self.recoveries.values()
        return next((r for r in standing if (r.cause, r.subject) == (cause, subject)), None)
