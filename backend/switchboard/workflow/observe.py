"""Takes in what an agent has done: its journal, and its own status."""

import os
import time

from msgspec.structs import replace

from switchboard.model import activity as folding
from switchboard.model.activity import Activity, Event, EventKind, Pulse, Reading, TurnOutcome
from switchboard.model.launches import Launch
from switchboard.providers.base import Provider, Signs, Watch
from switchboard.providers.table import PROVIDERS
from switchboard.relay import journal
from switchboard.store import launches
from switchboard.terminal import panes
from switchboard.terminal.control import Gone, Refused
from switchboard.workflow import consequences, counting, projection, tracking
from switchboard.workflow.host import Host

UNSTARTED = Pulse.STARTING, Pulse.DIALOG, Pulse.UNKNOWN
_GATE_LIMIT = 15.0
_LONGEST_START = 120  # after so long with no sign, only a hook or a status tells that it is up


async def unobserved(host: Host) -> None:
    """Observe whatever has stirred, and whatever is at a point that nothing would announce."""
    for launch in list(host.state.launches.values()):
        process = host.processes.get(launch.frame)
        due = process and process.look_at is not None and process.look_at <= time.monotonic()
        if due or launch.frame in host.unobserved:
            await refresh(host, launch.frame)
        if process and process.look_at is not None:
            host.stir_in(process.look_at - time.monotonic())
    host.unobserved &= host.state.launches.keys()


async def refresh(host: Host, frame: str) -> None:
    """The caller holds the lock."""
    process = host.processes.get(frame)
    if process and frame in host.unobserved:
        process.stirred_at = time.monotonic()
    host.unobserved.discard(frame)
    try:
        while (launch := host.state.launches.get(frame)) and await _observe(host, launch):
            pass
    except BaseException:
        host.unobserved.add(frame)
        raise
    if process and launch and (pause := _next_look(launch, time.monotonic() - process.stirred_at)):
        process.look_at = time.monotonic() + pause
        host.stir_in(pause)


async def _observe(host: Host, launch: Launch) -> bool:
    """Take in one page. True if there is more to look at."""
    provider, process = PROVIDERS[launch.kind], host.processes[launch.frame]
    process.look_at = None
    if launch.status_folder:
        _watch_status(host, launch.status_folder)
    # The status first: an idle that is read before the journal cannot be ahead of its hooks.
    reading = await _read(host, launch, provider)
    page = journal.read(process.link.folder, launch.frontier)
    parsed = (provider.event(entry.body, entry.at, entry.pid) for entry in page.entries)
    events = [event for event in parsed if event]

    activity = launch.activity
    outcomes: list[TurnOutcome] = []
    for event in events:
        after = folding.after_event(activity, event, provider.unexplained)
        activity = _noting_end(activity, after, outcomes)
    # A reading rests on what the hooks before it said.
    outdated = page.more or _grounds(activity) != _grounds(launch.activity)
    if reading and not outdated:
        after = folding.after_reading(activity, reading, provider.unexplained, time.time())
        activity = _noting_end(activity, after, outcomes)
        for pid in filter(None, (reading.job, *(each.pid for each in reading.background))):
            tracking.follow_job(host, launch, pid)

    was_asking = launch.activity.pulse is Pulse.DIALOG
    if activity.pulse is Pulse.DIALOG:  # a person may take any time, and tools are loaded after
        process.link.keep_gate()
    elif events or (was_asking and activity.pid):  # it is up, and may never ask for its tools
        process.link.open_gate(after=_GATE_LIMIT)

    if activity != launch.activity or page.frontier != launch.frontier:
        async with host.store.transaction(durable=_is_precious(events)) as change:
            seen = await launches.observe(change, launch, activity, page.frontier)
            await consequences.of_events(host, change, seen, events, outcomes)
        journal.acknowledge(page)
        counting.after_activity(host, launch, activity)
        if frame := host.state.frames.get(launch.frame):
            projection.follow(host, frame)
    return outdated


def _grounds(activity: Activity) -> object:
    return activity.pid, activity.background, activity.unfinished


def _noting_end(before: Activity, after: Activity, outcomes: list[TurnOutcome]) -> Activity:
    if after.ended_turns != before.ended_turns and after.outcome:
        outcomes.append(after.outcome)
    return after


def _is_precious(events: list[Event]) -> bool:
    return any(event.kind is EventKind.SESSION for event in events)


async def _read(host: Host, launch: Launch, provider: Provider) -> Reading | None:
    process = host.processes[launch.frame]
    if process.exited or launch.stopping or os.path.exists(process.link.folder.orders):
        return None
    if host.tmux.connected and not host.pane_of(launch):
        return None
    folder = process.link.folder
    signs = Signs(time.time(), folder=folder.path, inside=process.inside, gated=folder.gated)
    try:
        if Watch.TITLE in provider.watch:
            title = await panes.title(host.tmux, launch.pane)
            if title != process.title:
                process.title, process.title_since = title, signs.now
            signs = replace(signs, title=title, title_since=process.title_since)
        if launch.activity.pulse in UNSTARTED and provider.has_tools:
            signs = replace(signs, screen=await panes.text(host.tmux, launch.pane))
    except (Gone, Refused):
        return None  # its end is about to be heard of
    return provider.read(launch, launch.activity, signs)


def _next_look(launch: Launch, quiet: float) -> float | None:
    activity = launch.activity
    if activity.pulse in UNSTARTED and quiet < _LONGEST_START:
        return max(0.25, quiet / 8)
    if activity.running and activity.pulse is Pulse.IDLE:
        return folding.STATUS_LAG
    return None


def _watch_status(host: Host, folder: str) -> None:
    def changed(path: str) -> None:
        for launch in host.state.launches.values():
            ours = launch.status_folder == folder
            if ours and PROVIDERS[launch.kind].status_file(launch) in (None, path):
                host.stir(launch.frame)

    host.folders.watch(folder, changed)
