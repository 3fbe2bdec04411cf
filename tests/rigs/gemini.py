"""A scripted Gemini API, so the real Gemini CLI runs with no account or network.

Its requests name no session, so a hook in the user's settings adds the id to each prompt.
A sub-agent's Ask has the conversation "sub-agent".
"""

import json
import re
from collections.abc import Iterable
from pathlib import Path

from tests.rigs.script import Ask, Call, Fail, Say, Shell
from tests.rigs.streaming import DELEGATE, Json, StreamingModel

ASKING = "true may-i"
FINISH = "complete_task"  # only a sub-agent has this tool, and must end with it
SESSION = re.compile(r"\s*session=([0-9a-f-]{36})\s*")
CONTEXT = re.compile(r"<hook_context>(.*)</hook_context>", re.DOTALL)
INJECTED = re.compile(r"\s*<(session_context|hook_context|state_snapshot)>|System: ")
WRAPPING = re.compile(
    r"</?untrusted_context>\n?|\AOutput: |(?<=<untrusted_context>\n)Output: |\nProcess Group PGID.*"
)

NAME_SESSION = """printf '{"hookSpecificOutput": {"additionalContext": "session=%s"}}' \
$GEMINI_SESSION_ID"""
SETTINGS = {
    "general": {
        "enableAutoUpdate": False,
        "enableAutoUpdateNotification": False,
        "maxAttempts": 1,
    },
    "privacy": {"usageStatisticsEnabled": False},
    "security": {"auth": {"selectedType": "gemini-api-key"}},
    "model": {"name": "gemini-2.5-pro", "skipNextSpeakerCheck": True, "disableLoopDetection": True},
    "hooks": {"BeforeAgent": [{"hooks": [{"type": "command", "command": NAME_SESSION}]}]},
}
POLICY = f"""\
[[rule]]
toolName = "run_shell_command"
decision = "allow"
allowRedirection = true
priority = 100

[[rule]]
toolName = "run_shell_command"
commandPrefix = "{ASKING}"
decision = "ask_user"
priority = 200
"""


def environment(home: Path, url: str, trusted: Iterable[Path] = ()) -> dict[str, str]:
    """Configure a scratch home to start at the prompt. The caller adds PATH and LANG."""
    folder = home / ".gemini"
    (folder / "policies").mkdir(parents=True, exist_ok=True)
    (folder / "policies" / "shell.toml").write_text(POLICY)
    (folder / "settings.json").write_text(json.dumps(SETTINGS))
    trust = {str(path.resolve()): "TRUST_FOLDER" for path in trusted}
    (folder / "trustedFolders.json").write_text(json.dumps(trust))
    return {"HOME": str(home), "GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": url}


class Model(StreamingModel):
    def respond(self, path, headers, request):
        if ":countTokens" in path:
            return {"totalTokens": 1}
        if ":streamGenerateContent" not in path:  # a summary, say
            return _reply({"text": "Scripted"})
        tools = (tool for group in request["tools"] for tool in group["functionDeclarations"])
        offered = {_bare(tool["name"]): tool["name"] for tool in tools}
        match self.consult(_ask(request["contents"], list(offered))):
            case Say(text) if FINISH in offered:
                return [_call(FINISH, {"result": {"response": text}})]
            case Say(text):
                return [_reply({"text": text})]
            case Shell(command, background, asks):
                command = f"{ASKING}; {command}" if asks else command
                arguments = {"command": command, "is_background": background}
                return [_call("run_shell_command", arguments)]
            case Call(tool, arguments) if tool == DELEGATE:
                return [_call("invoke_agent", {"agent_name": "generalist", **arguments})]
            case Call(tool, arguments):
                return [_call(offered.get(tool, tool), arguments)]
            case Fail() as failure:
                return failure


def _bare(name: str) -> str:
    return name.removeprefix("mcp_switchboard_")


def _ask(contents: list[Json], tools: list[str]) -> Ask:
    conversation = "sub-agent" if FINISH in tools else ""
    prompts: list[str] = []
    answered, result, context = None, "", ""
    for part in (part for turn in contents if turn["role"] == "user" for part in turn["parts"]):
        text = part.get("text", "")
        if response := part.get("functionResponse"):
            answered = _bare(response["name"])
            result = WRAPPING.sub("", "\n".join(map(str, response["response"].values()))).strip()
        elif (added := CONTEXT.match(text)) and (named := SESSION.search(added[1])):
            conversation, context = named[1], SESSION.sub("", added[1])
        elif text and not INJECTED.match(text):
            prompts.append(text)
            answered, result, context = None, "", ""
    return Ask(conversation, prompts, tools, answered, result, context)


def _call(name: str, arguments: Json) -> Json:
    return _reply({"functionCall": {"name": name, "args": arguments}})


def _reply(part: Json) -> Json:
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return {"candidates": [candidate], "usageMetadata": usage}
