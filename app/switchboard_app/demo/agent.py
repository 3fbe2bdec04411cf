"""A scripted agent that takes Claude Code's command line, to run under a profile of that kind."""

import argparse
import asyncio
import json
import os
import signal
import sys
import termios
import tty
from contextlib import suppress

from switchboard_app.demo.children import aside
from switchboard_app.demo.conversation import FOLDER, STATUS_FILE, Conversation, Json, new_id
from switchboard_app.demo.display import LABEL, Display
from switchboard_app.demo.keyboard import Keyboard
from switchboard_app.demo.tools import Server
from switchboard_app.demo.turns import Turns


def main(words: list[str]) -> None:
    split = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"2.1.358 ({LABEL})")
    parser.add_argument("--session-id")
    parser.add_argument("--resume")
    parser.add_argument("--fork-session", action="store_true")
    parser.add_argument("--settings", type=_document, default={})
    parser.add_argument("--mcp-config", type=_document, default={})
    parser.add_argument("--tools", default="Bash")
    parser.add_argument("--scenes", type=_scenes, default={}, help="a TOML file: steps, by phrase")
    parser.add_argument("--trace", help="a file in which to note when things happen")
    options, _ = parser.parse_known_args(words[:split])

    conversation, source = _conversation(options)
    own = os.path.join(FOLDER, "settings.json")
    settings = [_document(own) if os.path.exists(own) else {}, options.settings]
    display = Display(f"in {os.path.basename(os.getcwd())} · session {conversation.session[:8]}")
    turns = Turns(conversation, display, settings)
    turns.scenes, turns.trace = options.scenes, options.trace
    turns.read_only = "Bash" not in options.tools
    for name, server in options.mcp_config.get("mcpServers", {}).items():
        turns.server = Server(name, server)
    if prompt := " ".join(words[split + 1 :]):
        turns.inbox.put_nowait((prompt, True))

    modes = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    try:
        asyncio.run(_live(turns, source))
    finally:
        with suppress(OSError, termios.error):  # the pane may be gone
            os.unlink(STATUS_FILE)
            display.close()
            termios.tcsetattr(0, termios.TCSANOW, modes)


def _document(given: str) -> Json:
    """Inline JSON, or a file of it."""
    if not given.lstrip().startswith("{"):
        with open(given, encoding="utf-8") as file:
            given = file.read()
    return dict(json.loads(given))


def _scenes(path: str) -> Json:
    import tomllib

    with open(path, "rb") as file:
        return tomllib.load(file)


def _conversation(options: argparse.Namespace) -> tuple[Conversation, str]:
    old = Conversation(options.resume) if options.resume else None
    if old and not old.used:
        sys.exit(f"No conversation found with session ID: {old.session}")
    if old and not options.fork_session:
        return old, "resume"
    new = Conversation(options.session_id or new_id())
    if new.used:
        sys.exit(f"Error: Session ID {new.session} is already in use.")
    if old:
        new.copy(old)
    return new, "fork" if old else "startup"


async def _live(turns: Turns, source: str) -> None:
    loop, doing = asyncio.get_running_loop(), None
    keyboard = Keyboard(turns, lambda: doing and doing.cancel())

    def read() -> None:
        with suppress(OSError):
            if data := os.read(0, 1 << 16):
                return keyboard.feed(data)
        loop.remove_reader(0)
        return None

    async def serve() -> None:
        nonlocal doing
        if turns.server:
            aside(turns.server.connect())
        if turns.inbox.empty() and not turns.conversation.used:
            turns.welcome()
        await _begin(turns, turns.conversation, source)
        while (asked := await turns.inbox.get())[0] not in ("/exit", "/quit"):
            await asyncio.wait([doing := aside(_do(turns, *asked))])
            if not doing.cancelled():
                doing.result()
            elif turns.display.busy:
                notice = [{"type": "text", "text": "[Request interrupted by user]"}]
                turns.conversation.add("user", notice)
                turns.display.show("⎿", "Interrupted", dim=True)
            turns.report(busy=False)

    serving = aside(serve())
    loop.add_reader(0, read)
    loop.add_signal_handler(signal.SIGWINCH, turns.display.redraw)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        loop.add_signal_handler(ending, serving.cancel)
    turns.mark("drawing")
    turns.display.open()
    await asyncio.wait([serving])
    await turns.fire("SessionEnd", reason="other" if serving.cancelled() else "prompt_input_exit")
    if not serving.cancelled():
        serving.result()


async def _begin(turns: Turns, conversation: Conversation, source: str) -> None:
    turns.conversation = conversation
    if conversation.used:
        for record in conversation.records()[-40:]:
            content = record.get("message", {}).get("content", [{}])
            text = content if isinstance(content, str) else content[0].get("text")
            if text and not text.startswith("<"):
                turns.display.show("●" if record["type"] == "assistant" else "❯", text)
    turns.report(busy=False)
    await turns.fire("SessionStart", source=source)


async def _do(turns: Turns, text: str, typed: bool) -> None:
    if typed:
        turns.display.show("❯", text, dim=True)
    match text.split():
        case ["/clear" | "/resume" as command, *session]:
            await turns.fire("SessionEnd", reason=command[1:])
            turns.display.clear()
            await _begin(turns, Conversation("".join(session) or new_id()), command[1:])
        case ["/model"]:
            await turns.choose("Select model\n❯ 1. None", "dialog open")
        case _:
            await turns.take(text, typed=typed)


if __name__ == "__main__":
    main(sys.argv[1:])
