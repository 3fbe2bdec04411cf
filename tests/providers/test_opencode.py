"""What is peculiar to OpenCode, on the real program."""

import json


def test_an_adopted_conversation_works_in_its_worktree_with_the_users_inline_config(
    instance, agents
):
    agents.use("opencode")
    folder = instance.project("shop", add=True)
    instance.execute("opencode", "run", "old", cwd=folder, env={"PWD": str(folder)}, timeout=90)
    inline = instance.env["OPENCODE_CONFIG_CONTENT"] = json.dumps({"username": "private-name"})

    (found,) = instance.json("frame", "adopt", cwd=folder)
    frame = instance.json("frame", "adopt", "--session", found["session"], "--worktree", cwd=folder)
    assert not [
        path for path in instance.files_holding("private-name") if instance.state in path.parents
    ]
    look = "[[run 'pwd; echo $SWB_TOKEN$OPENCODE_CONFIG_CONTENT']]"
    instance.run("prompt", "send", "--frame", frame["id"], look)
    answer = instance.json("frame", "wait", "--frame", frame["id"], timeout=120)["answer"]
    assert answer == f"Got: {frame['checkout']}\n{inline}"
    assert agents.asks[-1].conversation == found["session"]


def test_inline_config_that_cannot_be_added_to_is_refused(instance, agents):
    agents.use("opencode")
    instance.project("shop", add=True)
    commented = {"OPENCODE_CONFIG_CONTENT": "{/* mine */}"}
    error = instance.error("frame", "start", "--frame", "shop", env=commented, status=2)
    assert "OPENCODE_CONFIG_CONTENT" in error["message"]
