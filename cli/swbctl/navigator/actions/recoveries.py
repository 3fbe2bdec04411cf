"""Reads, runs and dismisses recoveries."""

from typing import TYPE_CHECKING

from swbctl.navigator.kit.dialogs import Reader, explained
from swbctl.navigator.kit.keys import Key
from switchboard.api.requests.backend import RecoveryDismiss, RecoveryRun
from switchboard.api.wire import RecoveryInfo
from switchboard.model.recoveries import RecoveryKind

if TYPE_CHECKING:
    from swbctl.navigator.app import Navigator

VERBS = {
    RecoveryKind.SAFE_AUTO: "repair",
    RecoveryKind.OPEN_VIEW: "show",
    RecoveryKind.MANUAL: "read",
}


async def repair(nav: "Navigator", recovery: RecoveryInfo) -> None:
    if recovery.kind is RecoveryKind.MANUAL:
        nav.push(Repair(nav, recovery))
    else:
        with nav.finishing():
            await nav.link.call(RecoveryRun(recovery=recovery.id), recovery.host)


async def dismiss(nav: "Navigator", recovery: RecoveryInfo) -> None:
    await nav.link.call(RecoveryDismiss(recovery=recovery.id), recovery.host)


class Repair(Reader):
    def __init__(self, nav: "Navigator", recovery: RecoveryInfo) -> None:
        super().__init__(nav, "Needs repair", explained(recovery.message, recovery.remedy))
        self._recovery = recovery
        self.source = f"{recovery.message} {recovery.remedy}"

    def refresh(self) -> None:
        if all(each.id != self._recovery.id for each in self.nav.link.status.recoveries):
            self.close()

    def keys(self) -> list[Key]:
        nav, recovery = self.nav, self._recovery
        keys = [Key("X delete", "dismiss", lambda: nav.do(dismiss(nav, recovery))), *super().keys()]
        if recovery.kind is RecoveryKind.MANUAL:
            return keys
        return [Key("enter", VERBS[recovery.kind], lambda: nav.do(repair(nav, recovery))), *keys]
