"""Profiles of the kind `command`: any terminal program as a frame."""

import psutil

from tests.rigs.waiting import until

# Each line that is typed is run, in a program that has no job control to give it away.
PROGRAM = ["sh", "-c", 'echo "given: $*"; while read -r line; do eval "$line"; done', "program"]


def test_status_comes_from_output_the_bell_and_the_title(make_instance):
    instance = make_instance(state="100%d #{pane_id} it's")
    instance.configure(
        default_provider="any", profiles={"any": {"kind": "command", "command": PROGRAM}}
    )
    terminal = instance.terminal("start", cwd=instance.project("shop"))
    terminal.wait_for("given:")
    instance.wait_frame("shop", status="ready")

    terminal.type("until [ -e ~/turn.released ]; do printf '\\r.'; sleep 0.1; done\r")
    instance.wait_frame("shop", status="working")
    instance.release()
    instance.wait_frame("shop", status="ready")

    terminal.type("printf 'Apply it? \\a'\r")
    assert instance.wait_frame("shop", status="needs-input")["line"] == "It rang the bell"
    # The BEL that ends a title is no bell, and a word inside a topic is no status.
    terminal.type("printf '\\033]2;why it is not working\\a'\r")
    instance.wait_frame("shop", status="ready")

    for title, status in (("⠋ Thinking", "working"), ("Action required", "needs-input")):
        terminal.type(f"printf '\\033]2;{title} | shop\\a'\r")
        instance.wait_frame("shop", status=status, line=f"{title} | shop")
    terminal.type("printf '\\033]2;Ready\\a'; while echo; do sleep 0.1; done\r")
    instance.wait_frame("shop", status="ready")

    instance.run("frame", "stop", "--frame", "shop")

    def listeners():
        everyone = psutil.process_iter(["cmdline"])
        lines = (" ".join(process.info["cmdline"] or ()) for process in everyone)
        return [line for line in lines if "listener.sh" in line and str(instance.root) in line]

    until(lambda: not listeners(), listeners)


def test_reopening_adds_the_resume_arguments_for_the_frames_own_session(instance):
    named = {"kind": "command", "command": [*PROGRAM, "--name={session}"], "resume": ["--again"]}
    instance.configure(default_provider="named", profiles={"named": named})
    instance.start("shop")
    session = until(lambda: instance.frame("shop")["session"], "a session")
    other = instance.json("frame", "new", "--project", "shop", "--here")
    assert until(lambda: instance.frame(other["id"])["session"], "a session") != session
    assert instance.screen("shop").splitlines()[0] == f"given: --name={session}"

    instance.run("frame", "stop", "--frame", "shop")
    instance.run("frame", "reopen", "--frame", "shop")
    instance.wait_screen("shop", f"given: --name={session} --again")

    instance.run("frame", "stop", "--frame", "shop")
    instance.configure(profiles={"named": {"resume": None}})
    assert instance.error("frame", "reopen", "--frame", "shop", status=3)["code"] == "cannot_resume"
    instance.run("frame", "start", "--frame", "shop", "--fresh")
    instance.wait_screen("shop", "given: --name=")
    assert session not in instance.screen("shop")


def test_a_program_that_dies_wanting_focus_events_leaves_tmux_and_its_last_words(instance):
    instance.configure(
        default_provider="any", profiles={"any": {"kind": "command", "command": PROGRAM}}
    )
    terminal = instance.terminal("start", cwd=instance.project("shop"))
    terminal.wait_for("given:")
    server = instance.tmux("display", "-p", "#{pid}")
    terminal.type("printf '\\033[?1004h%s\\n' $((6 * 7))-words; read x; exit 3\r")
    terminal.wait_for("42-words")
    terminal.press("Enter")
    terminal.wait_for("No agent is running")
    terminal.wait_for("42-words")
    assert instance.tmux("display", "-p", "#{pid}") == server


def test_a_profile_that_cannot_work_is_refused_with_its_line(instance):
    folder = instance.project("shop")
    for text, complaint in {
        '[profiles.a]\nkind = "command"': "line 1: profile `a` has no command",
        '[profiles.claude]\nresume = ["-c"]': "line 2: `resume` is only for the kind `command`",
        'default_provider = "command"': "line 1: unknown provider `command`",
    }.items():
        instance.config_file.write_text(text)
        assert complaint in instance.error("project", "add", folder, status=2)["message"]
    instance.config_file.unlink()
