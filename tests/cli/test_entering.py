"""`swbctl`, `start` and `view attach`, with a terminal and without."""


def test_start_becomes_the_tmux_client_even_inside_another_tmux(instance):
    outer = {"TMUX": f"{instance.root}/outer,1,0"}
    terminal = instance.terminal("start", cwd=instance.project("shop"), env=outer)
    terminal.wait_for("Scripted agent")
    assert instance.tmux("list-clients", "-F", "#{client_pid}").count(str(terminal.process.pid))


def test_start_can_name_the_provider_which_a_new_project_keeps(instance):
    folder = instance.project("shop")
    assert instance.error("start", folder, "--provider", "shel", status=2)["remedy"].count("shell")
    assert instance.json("project", "list") == []
    instance.run("start", folder, "--provider", "shell")
    assert instance.frame("shop")["provider"] == "shell"
    assert instance.json("project", "list")[0]["provider"] == "shell"
    assert instance.error("project", "add", folder, "--name", "store", status=2)


def test_with_no_terminal_the_view_is_printed(instance):
    said = instance.run(cwd=instance.project("shop")).stdout
    assert said.startswith("View shop shows shop (stopped).")
    assert "swbctl view attach --view shop" in said


def test_on_a_terminal_no_attach_and_json_do_not_attach(instance):
    folder = instance.project("shop")
    for flag, printed in (("--no-attach", "View shop shows"), ("--json", '"clients":0')):
        terminal = instance.terminal(folder, flag, columns=400)
        assert terminal.wait_exit() == 0
        assert printed in terminal.text


def test_a_read_only_attachment_is_read_only(instance):
    instance.start("shop")
    terminal = instance.terminal("view", "attach", "--view", "shop", "--read-only")
    terminal.wait_for("Scripted agent")
    clients = instance.tmux("list-clients", "-F", "#{client_pid} #{client_readonly}")
    assert f"{terminal.process.pid} 1" in clients.splitlines()


def test_a_word_is_a_folder_first_then_a_project_and_only_then_a_mistake(instance):
    instance.project("stats", add=True)
    assert instance.json("stats")["name"] == "stats"
    assert "`swbctl status`" in instance.error("statsu", status=2)["remedy"]
    (instance.home / "stats").mkdir()
    assert instance.json("stats")["name"] == "stats-2"
