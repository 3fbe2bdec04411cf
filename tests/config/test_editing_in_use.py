"""An edit of the config reaches a running backend."""

import json


def test_an_edit_takes_effect_and_a_wrong_one_is_reported_with_no_restart(instance):
    agent = instance.start("shop")["pid"]
    backend = instance.json("backend", "status")["pid"]
    instance.configure(default_provider="shell", view={"window_size": "largest"})
    assert instance.json("project", "add", instance.project("web"))["provider"] == "shell"
    assert instance.tmux("show-options", "-gv", "window-size") == "largest"

    good = instance.config_file.read_text()
    instance.config_file.write_text(f"# mine\nmax_dept = 2\n{good}")
    # No command is run here, so it is the backend that has noticed.
    shown = instance.wait_status(lambda status: status["config_error"], "the config's error")
    assert "line 2" in shown
    error = instance.error("frame", "new", "--project", "shop", status=2)
    assert "line 2: unknown key `max_dept`" in error["message"]
    assert "line 2" in json.dumps(instance.json("status", status=None))
    assert instance.tmux("show-options", "-gv", "window-size") == "largest"

    instance.config_file.write_text(good)
    assert instance.json("status")["config_error"] is None
    assert instance.json("backend", "status")["pid"] == backend
    assert instance.frame("shop")["pid"] == agent
