"""Why a host is offline, and the command that puts it right."""

import re
import shlex

from switchboard.api.remote import ssh
from switchboard.api.remote.framing import SSH_FAILED
from switchboard.errors import BadInput, Blocked, SwitchboardError
from switchboard.model.hosts import OtherHost
from switchboard.text import one_line
from switchboard.version import VERSION

_BY_ITSELF = "It is tried again by itself."
_INSTALL = f"`pipx install --force .` in a clone of Switchboard {VERSION}"


class Problem(Blocked):
    """Time may cure it."""

    @property
    def may_ask(self) -> bool:
        """Whether ssh might get further in a terminal. A jump host's refusal is not always told."""
        return self.code in ("unknown_key", "denied", "unreachable")


class NeedsPerson(Problem):
    """Trying again is of little use until somebody has acted."""


class Stopped(Problem):
    """The host answers, and any command would start its backend."""


def connecting() -> Problem:
    return Problem("connecting", "It has not answered yet.", _BY_ITSELF)


def dropped() -> Problem:
    return Problem("dropped", "The link dropped.", _BY_ITSELF)


def faulty(fault: Exception) -> Problem:
    return Problem("link_failed", f"The link failed: {one_line(str(fault))}.", _BY_ITSELF)


def silent(line: ssh.Ssh) -> Problem:
    return Problem("silent", "It does not answer.", f"{_BY_ITSELF} Check `{line.by_hand()}`.")


def no_ssh(line: ssh.Ssh, error: OSError) -> Problem:
    message = f"Cannot run {line.program[0]}: {error.strerror}."
    return NeedsPerson("no_ssh", message, "Install OpenSSH's client, or fix `[ssh] command`.")


def of_exit(other: OtherHost, line: ssh.Ssh, status: int, said: str) -> Problem:
    """ssh has ended with no greeting from the bridge. `said` is its standard error."""
    last = one_line(said.strip().rpartition("\n")[2]).rstrip(".") or f"exit status {status}"
    connect = f"Run `swbctl host connect {other.name}`"
    if status == ssh.NOT_FOUND:
        where = f"at {other.swbctl}" if other.swbctl else "on its PATH"
        add = shlex.join(["swbctl", "host", "add", other.name, other.target, "--swbctl", "PATH"])
        remedy = f"Install it there with {_INSTALL}, or say where it is with `{add}`."
        return NeedsPerson("no_swbctl", f"There is no swbctl {where}.", remedy)
    if status == BadInput.status and "swbctl" in said:
        return other_version("another version")
    if status != SSH_FAILED:
        remedy = f"Check `{line.by_hand()} swbctl --version`."
        return NeedsPerson("no_bridge", f"swbctl did not run there: {last}.", remedy)
    if "HOST IDENTIFICATION HAS CHANGED" in said or "REVOKED HOST KEY" in said:
        message = "Its host key has changed, so it may be another machine."
        return NeedsPerson("changed_key", message, f"`{line.by_hand()}` says what to do.")
    if "Host key verification failed" in said:
        return NeedsPerson("unknown_key", "Its host key is not known.", f"{connect} to check it.")
    if "Permission denied" in said or "Too many authentication failures" in said:
        remedy = f"{connect} to sign in, or give ssh a key that it can use unasked."
        return NeedsPerson("denied", "It asks for a password, or for another key.", remedy)
    cause = re.sub(r"^(ssh|\w+_\w+): ", "", last)  # less the name of one of ssh's functions
    return Problem("unreachable", f"{cause[:1].upper()}{cause[1:]}.", _BY_ITSELF)


def of_backend(other: OtherHost, error: SwitchboardError) -> Problem:
    if error.code == "not_running":
        remedy = f"`swbctl host connect {other.name}` starts it."
        return Stopped("stopped", "Its backend was stopped.", remedy)
    if error.code == "backend_lost":
        return Problem("restarting", "Its backend is restarting.", _BY_ITSELF)
    kind = Problem if error.code == "backend_stuck" else NeedsPerson
    return kind(error.code, error.message, f"On {other.name}: {error.remedy}")


def other_version(version: str) -> Problem:
    return NeedsPerson(
        "other_version",
        f"Its swbctl is {one_line(version, 40)}, and this one is {VERSION}.",
        f"Run {_INSTALL} there, or install its version here. Agents are not disturbed.",
    )


def same_as(other: OtherHost, twin: str) -> Problem:
    message = f"It is the same Switchboard as {twin}."
    return NeedsPerson("same_host", message, f"Run `swbctl host remove {other.name}`.")


def refusal(other: OtherHost, problem: Problem) -> Blocked:
    return Blocked("host_offline", f"{other.name} is offline. {problem.message}", problem.remedy)


def unanswered(other: OtherHost) -> SwitchboardError:
    return SwitchboardError(
        "link_lost",
        f"The link to {other.name} dropped before it answered. A change may have been made.",
        f"Look at `swbctl status --host {other.name}` before you repeat one with no --request-id.",
    )
