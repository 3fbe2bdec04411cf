"""Real agent programs in an instance, each talking to a scripted model."""

import shutil
from contextlib import ExitStack

from tests.rigs import claude, codex, gemini, opencode
from tests.rigs.script import Ask, Obedient, Script
from tests.rigs.waiting import until

_LOOPBACK = "127.0.0.1,localhost"
# By program name. A rig has `Model(script)`, with `url` and `asks`, and
# `environment(home, url, trusted)`.
RIGS = {
    "claude": claude,
    "codex": codex,
    "gemini": gemini,
    "opencode": opencode,
}


class Agents(ExitStack):
    """Each new project rewrites the providers' config to trust it: edit that config afterwards."""

    def __init__(self, instance) -> None:
        super().__init__()
        self._instance = instance
        self.obedient = Obedient(instance.home)
        self.script: Script = self.obedient  # a test may put its own here
        self.asks: list[Ask] = []
        self.models = {
            name: self.enter_context(rig.Model(self._answer)) for name, rig in RIGS.items()
        }
        self.callback(self.obedient.closed.set)
        self._configure()
        instance.on_project.append(self._configure)

    def use(self, name: str) -> None:
        """Make this program the default provider."""
        assert shutil.which(name, path=self._instance.env["PATH"]), f"`{name}` is not on PATH"
        self._instance.configure(default_provider=name)

    def results(self, tool: str, session: str | None = None) -> list[str]:
        """Everything that `tool` has answered so far, as the models saw it."""
        asks = (ask for ask in self.asks if session in (None, ask.conversation))
        return [ask.result for ask in asks if ask.answered == tool]

    def wait_result(self, tool: str, containing: str = "", session: str | None = None) -> str:
        return until(
            lambda: next((r for r in self.results(tool, session) if containing in r), None),
            lambda: f"{tool} to answer {containing!r}; it answered {self.results(tool)}",
        )

    def _answer(self, ask: Ask):
        self.asks.append(ask)
        return self.script(ask)

    def _configure(self) -> None:
        instance = self._instance
        # An agent that tried its maker's host would meet a proxy that refuses it.
        for name, value in ("https_proxy", self.models["gemini"].url), ("no_proxy", _LOOPBACK):
            instance.env |= {name: value, name.upper(): value}
        for name, rig in RIGS.items():
            instance.env |= rig.environment(instance.home, self.models[name].url, instance.trusted)
