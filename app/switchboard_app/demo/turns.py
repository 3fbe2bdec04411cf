"""Takes the steps of a turn, with the hooks, status and transcript that Claude Code would give."""

import asyncio
import os
import signal
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from switchboard_app.demo.children import aside, shell
from switchboard_app.demo.conversation import Conversation, Json, new_id
from switchboard_app.demo.display import Display
from switchboard_app.demo.hooks import Hooks, Verdict
from switchboard_app.demo.steps import VERBS, Call, Fail, Pause, Plan, Say, Shell, Trick
from switchboard_app.demo.tools import Server, ToolError

QUESTION = "Do you want to proceed?"


class Turns:
    def __init__(self, conversation: Conversation, display: Display, settings: list[Json]) -> None:
        self.conversation = conversation
        self.display = display
        self.hooks = Hooks(settings, self._wake)
        self.server: Server | None = None
        self.scenes: dict[str, str] = {}
        self.read_only = False
        self.trace: str | None = None
        # Each is a prompt, or a `/` or `!` command, and whether a person typed it.
        self.inbox: asyncio.Queue[tuple[str, bool]] = asyncio.Queue()
        self.choice: asyncio.Future[None] | None = None
        self._background: dict[str, str] = {}

    async def fire(self, event: str, **fields: Any) -> Verdict:
        return await self.hooks.fire(self.conversation, event, **fields)

    def mark(self, event: str) -> None:
        """Note the moment of an event, for the benchmark."""
        if self.trace:
            with open(self.trace, "a") as file:
                file.write(f"{event} {time.time()}\n")

    def report(self, *, busy: bool) -> None:
        self.display.busy = busy
        self.mark("busy" if busy else "idle")
        self.conversation.report("busy" if busy else "shell" if self._background else "idle")
        self.display.draw()

    def welcome(self) -> None:
        """Show the scene for this folder, if there is one. It is no part of the conversation."""
        plan = Plan(f"opened in {os.path.basename(os.getcwd())}", scenes=self.scenes)
        while isinstance(step := plan.next(), Trick):
            if step.name == "suggest":
                self.display.draft = " ".join(step.words)
            else:
                self.display.show("●", " ".join(step.words))

    async def take(self, prompt: str, *, typed: bool) -> None:
        conversation, steps = self.conversation, prompt if typed else ""
        conversation.turn = new_id()
        self.report(busy=True)
        if prompt.startswith("!"):
            output = await shell(prompt[1:], conversation.session)
            conversation.add("user", f"<bash-stdout>{output.out}</bash-stdout>")
            context = steps = ""
        else:
            context, _ = await self.fire("UserPromptSubmit", prompt=prompt)
            conversation.add(
                "user", prompt, origin={"kind": "human" if typed else "task-notification"}
            )
        plan, continued = Plan(steps, context + prompt, self.scenes), not typed
        while more := await self._follow(plan, continued):
            plan, continued = Plan(more), True
        conversation.end_turn()

    async def _follow(self, plan: Plan, continued: bool) -> str:
        """Gives what a Stop hook wants done before the turn may end."""
        while True:
            match plan.next():
                case Say(text):
                    self._say(text)
                    tasks = [
                        {"id": id, "type": "shell", "status": "running", "description": command}
                        for id, command in self._background.items()
                    ]
                    ending = {"background_tasks": tasks, "stop_hook_active": continued}
                    return (
                        await self.fire("Stop", last_assistant_message=text, **ending)
                    ).objection
                case Fail(status):
                    self._say(text := f"API Error: {status}", isApiErrorMessage=True)
                    await self.fire(
                        "StopFailure", error="server_error", last_assistant_message=text
                    )
                    return ""
                case Call(tool) as call:
                    plan.learn(tool, await self._call(call))
                case Shell() as command:
                    plan.learn("Bash", await self._shell(command))
                case Pause(seconds, gate):
                    with suppress(TimeoutError):
                        async with asyncio.timeout(seconds):
                            while not (gate and os.path.exists(os.path.expanduser(f"~/{gate}"))):
                                await asyncio.sleep(0.02 if gate else seconds)
                case Trick(name, words):
                    await self._trick(plan, name, words)

    async def _trick(self, plan: Plan, name: str, words: tuple[str, ...]) -> None:
        match name, words:
            case "note", _:
                self._say(" ".join(words))
            case "suggest", _:
                self.display.draft = self.display.draft or " ".join(words)
            case "flood", (lines,):
                self.display.flood(int(lines))
            case "drop" | "double", (event,):
                self.hooks.faults[event] = name, 0
            case "delay", (event, seconds):
                self.hooks.faults[event] = name, float(seconds)
            case "sub", (verb, *rest) if isinstance(call := VERBS[verb](*rest), Call):
                plan.learn(call.tool, await self._call(call, agent_id="a1", agent_type="helper"))
            case "die", ():
                os.kill(os.getpid(), signal.SIGKILL)
            case "die", (status,):
                os._exit(int(status))

    def _say(self, text: str, **fields: Any) -> None:
        self.conversation.add("assistant", [{"type": "text", "text": text}], **fields)
        self.display.show("●", text)

    async def _call(self, call: Call, **who: str) -> str:
        async def act(use: Json) -> str:
            if not self.server:
                raise ToolError(f"No such tool available: {call.tool}")
            self.mark(f"calling:{call.tool}")
            result = await self.server.call(call.tool, call.arguments, use["tool_use_id"])
            self.mark(f"called:{call.tool}")
            return result

        self.display.show("○", f"{call.tool}({call.arguments.get('title', '')})", dim=True)
        name = f"mcp__{self.server.name}__{call.tool}" if self.server else call.tool
        return await self._use(name, call.arguments, act, **who)

    async def _shell(self, step: Shell) -> str:
        async def act(use: Json) -> str:
            if self.read_only:
                raise ToolError("No such tool available: Bash")
            if step.asks:
                asking = self.fire("PermissionRequest", tool_name="Bash", tool_input=given)
                aside(asking)
                dialog = f"Bash command\n  {step.command}\n\n{QUESTION}\n❯ 1. Yes\n  2. No"
                await self.choose(dialog, "permission prompt")
                self.report(busy=True)
            if step.background:
                self._background[task := use["tool_use_id"][-8:]] = step.command
                aside(self._run_aside(task))
                return f"Command running in background with ID: {task}"
            output = await shell(step.command, self.conversation.session)
            return f"{output.out}\n{output.errors}".strip()

        self.display.show("○", f"Bash({step.command})", dim=True)
        given = {"command": step.command, "run_in_background": step.background}
        return await self._use("Bash", given, act)

    async def _use(
        self, name: str, given: Json, act: Callable[[Json], Awaitable[str]], **who: str
    ) -> str:
        call = f"toolu_{new_id()}"
        use: Json = {"tool_name": name, "tool_input": given, "tool_use_id": call} | who
        block = {"type": "tool_use", "id": call, "name": name, "input": given}
        self.conversation.add("assistant", [block], stop_reason="tool_use")
        result, failed = (await self.fire("PreToolUse", **use)).objection, True
        if not result:
            try:
                result, failed = await act(use), False
                await self.fire("PostToolUse", tool_response=result, **use)
            except ToolError as error:
                await self.fire("PostToolUseFailure", error=(result := str(error)), **use)
        answer = {"type": "tool_result", "tool_use_id": call, "content": result, "is_error": failed}
        self.conversation.add("user", [answer])
        return result

    async def choose(self, dialog: str, waiting_for: str) -> None:
        """Wait for a yes. A no cancels the turn."""
        self.choice, self.display.dialog = asyncio.Future(), f"{dialog}\n\nesc to cancel"
        self.mark("asking")
        self.conversation.report("waiting", waiting_for)
        self.display.draw()
        try:
            await self.choice
        finally:
            self.choice = self.display.dialog = None

    async def _run_aside(self, task: str) -> None:
        await shell(self._background[task], self.conversation.session)
        self._wake(f'Background command "{self._background.pop(task)}" completed', "")

    def _wake(self, summary: str, message: str) -> None:
        notice = f"<task-notification>\n<summary>{summary}</summary>\n</task-notification>"
        self.display.show("●", summary, dim=True)
        self.inbox.put_nowait(
            (f"{notice}\n<system-reminder>\n{message}\n</system-reminder>", False)
        )
