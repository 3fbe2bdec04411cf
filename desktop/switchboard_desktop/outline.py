"""What the menu says, worked out from a status alone."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from switchboard.api.wire import Status
from switchboard.model.frames import Badge
from switchboard.text import one_line
from switchboard_desktop.choices import Choice, Verb, choice, marked

_IN_LINE = 10
_PAGE = 25
_URGENCY = {badge: rank for rank, badge in enumerate(Badge)}


class Row(NamedTuple):
    key: Choice | str  # a row that is not a choice is a heading, a remark, a rule or a submenu
    text: str = ""  # empty for a rule
    badge: Badge | None = None
    rows: tuple["Row", ...] = ()
    checked: bool | None = None


def rows(status: Status | None, trouble: str | None, autostarts: bool) -> list[Row]:
    """`trouble` is why the backend is away; `status` is then the last one known."""
    problem = trouble or (status.config_error if status else "Connecting…")
    found = [Row("problem", one_line(problem, 72))] if problem else []
    if status:
        found += _section("Views", _views(status, bool(trouble)), "No views yet")
        found += _section("Projects", _projects(status, bool(trouble)), "No projects yet")
        found.append(Row(Choice(Verb.ADD_PROJECT), "Add project…"))
        found += _section("Recovery", _recoveries(status), "Nothing to repair")
    found += [
        Row("end"),
        Row(Choice(Verb.AUTOSTART), "Start at login", checked=autostarts),
        Row(Choice(Verb.QUIT), "Quit (agents keep running)"),
    ]
    return found if found[0].text else found[1:]


def overall(status: Status) -> tuple[Badge | None, str]:
    """The icon's badge, and its tooltip. A recovery needs a person as much as a question does."""
    counts = Counter(frame.status for frame in status.frames)
    del counts[Badge.STOPPED]
    parts = [f"{counts[badge]} {_words(badge)}" for badge in Badge if counts[badge]]
    if status.recoveries:
        parts.insert(0, f"{len(status.recoveries)} to repair")
    badge = Badge.NEEDS_INPUT if status.recoveries else _most_urgent(counts)
    return badge, ", ".join(parts) or "no agent is running"


def _views(status: Status, away: bool) -> list[Row]:
    found = []
    for view in status.views:
        key = choice(status, Verb.VIEW, view.host, view.id)
        badge = Badge.OFFLINE if away else view.status
        found.append(Row(key, f"{marked(view.name, key.host)} — {_words(badge)}", badge))
    return found


def _projects(status: Status, away: bool) -> list[Row]:
    found = []
    for project in status.projects:
        key = choice(status, Verb.PROJECT, project.host, project.id)
        badge = Badge.OFFLINE if away else project.status
        found.append(Row(key, marked(project.name, key.host), badge))
    return found


def _recoveries(status: Status) -> list[Row]:
    found = []
    counts = Counter(frame.host for frame in status.frames if frame.cut_off or frame.suspended)
    for host in dict.fromkeys(frame.host for frame in status.frames if frame.cut_off):
        key, count = choice(status, Verb.RESUME_ALL, host), counts[host]
        agents = f"all {count} agents" if count > 1 else "the agent"
        found.append(Row(key, marked(f"Resume {agents}", key.host), Badge.NEEDS_INPUT))
    for recovery in status.recoveries:
        key = choice(status, Verb.RECOVERY, recovery.host, recovery.id)
        found.append(Row(key, marked(recovery.message, key.host, 64), Badge.NEEDS_INPUT))
    return found


def _section(title: str, entries: list[Row], empty: str) -> list[Row]:
    """A menu taller than the screen is of no use, so the later entries go in submenus, by name."""
    head = [Row(f"above {title}"), Row(title, title)]
    if len(entries) <= _IN_LINE + 1:
        return head + (entries or [Row(empty, empty)])
    rest = sorted(entries[_IN_LINE:], key=lambda row: row.text.casefold())
    more = f"{len(rest)} more"
    if len(rest) > _PAGE:
        pages = [rest[start : start + _PAGE] for start in range(0, len(rest), _PAGE)]
        rest = [_submenu(f"page {number}", _span(page), page) for number, page in enumerate(pages)]
    return [*head, *entries[:_IN_LINE], _submenu(f"more {title}", more, rest)]


def _span(page: list[Row]) -> str:
    first, last = (one_line(row.text.partition(" — ")[0], 20) for row in (page[0], page[-1]))
    return f"{first} to {last}"


def _submenu(key: str, text: str, inner: list[Row]) -> Row:
    return Row(key, text, _most_urgent(row.badge for row in inner), tuple(inner))


def _most_urgent(badges: Iterable[Badge | None]) -> Badge | None:
    return min(filter(None, badges), key=_URGENCY.__getitem__, default=None)


def _words(badge: Badge) -> str:
    return badge.replace("-", " ")
