"""A terminal that goes to other hosts' views, and comes back."""

import re

from tests.rigs.instance import BIN
from tests.rigs.sshd import wait_host
from tests.rigs.waiting import until


def wait_clients(instance, **counts):
    def reached(status):
        own = {v["name"]: v["clients"] for v in status["views"] if v["host"] == status["host"]}
        return counts.items() <= own.items()

    instance.wait_status(reached, f"these clients: {counts}")


def test_from_a_shell_a_remote_agent_starts_and_detaching_returns_to_the_shell(instance, box):
    remote = box.instance
    folder = remote.project("it's my app")
    assert instance.error("start", "--host", "box", status=2)["code"] == "no_target"
    missing = instance.terminal("start", "nowhere/at/all", "--host", "box")
    assert missing.wait_exit() == 2 and "no folder" in missing.text

    terminal = instance.terminal("start", folder, "--host", "box", env={"TERM": "unheard-of"})
    terminal.wait_for("@box")
    remote.wait_frame("it's my app", status="ready")
    terminal.submit("hello")
    terminal.wait_for("Heard: hello")
    terminal.type("~.")  # ssh's own key for hanging up
    terminal.wait_for("~.")
    assert box.connections == 1
    terminal.press("C-b", "d")
    assert terminal.wait_exit() == 0


def test_the_navigator_tells_of_a_remote_agent_goes_there_and_comes_back(instance, box):
    remote = box.instance
    told = instance.root / "told"
    instance.configure(on_status=["tee", "-a", str(told)])
    remote.start("faraway")
    instance.start("shop")
    terminal = instance.terminal("view", "enter", "--project", "shop")
    terminal.wait_for(re.compile("faraway.*@box"))
    instance.type("shop", "stay here")
    terminal.wait_for("Heard: stay here")
    remote.type("faraway", "say Finished")
    terminal.wait(lambda: b"faraway on box is ready" in terminal.raw, "the notification")

    until(lambda: told.exists() and '"host":"box"' in told.read_text(), "on_status to run")
    terminal.wait_for("1 waiting")

    for go in (lambda: terminal.press("M-a"), lambda: terminal.click("faraway")):
        go()
        terminal.wait_for("in faraway")
        wait_clients(instance, shop=0)
        instance.wait_frame("faraway", attention=False)
        terminal.press("C-b", "d")
        terminal.wait_for("Heard: stay here")
        terminal.wait_for(re.compile("faraway.*@box"))
    assert "waiting" not in terminal.lines[-1]

    box.cut()
    terminal.wait_for("box is offline")
    terminal.click("faraway")
    terminal.wait(lambda: terminal.text.count("box is offline") == 2, "the refusal")
    wait_clients(instance, shop=1)


def test_a_link_cut_in_mid_transition_loses_nothing_and_reattaches(instance, box):
    remote = box.instance
    remote.start("shop")
    remote.start("other")
    terminal = instance.terminal("view", "enter", "--project", "other", "--host", "box")
    wait_clients(remote, other=1)
    terminal.press("M-j")
    wait_clients(remote, shop=1)
    terminal.submit('push Child "[[say Claimed it]]" then hold')
    remote.wait_frame("shop/child")
    ghost = remote.tmux("list-clients", "-F", "#{client_pid} #{@swb_view}").splitlines()[-1]

    box.cut(noticed=False)
    terminal.wait_for("reattaches by itself")
    terminal.type("typed into the void")
    remote.release()
    remote.wait_screen(remote.wait_frame("shop/child", status="ready")["id"], "Claimed it")
    box.mend()
    terminal.wait_for("Claimed it")
    until(lambda: ghost not in remote.tmux("list-clients", "-F", "#{client_pid} #{@swb_view}"))
    wait_clients(remote, shop=1, other=0)

    instance.kill_backend()
    terminal.submit("still here")
    terminal.wait_for("Heard: still here")
    box.cut()
    terminal.wait_for("Ctrl+C gives up")
    terminal.press("C-c")
    assert terminal.wait_exit() == 130


def test_four_hops_work_and_the_fifth_says_to_go_directly(instance, make_host):
    hosts = [make_host() for _ in range(5)]
    chain = [instance, *(host.instance for host in hosts)]
    for place, each in enumerate(chain):
        each.configure(default_provider="shell")
        each.run("start", each.project(f"p{place}"), "--no-attach", "--mode", "direct")
        if place:
            hosts[place - 1].add(chain[place - 1], f"h{place}")
    terminal = instance.terminal("view", "enter", "--project", "p0")

    def hop(place):
        terminal.wait_for(re.compile(rf"^ . p{place - 1}\b"))
        terminal.type(f"{BIN}/swbctl p{place} --host h{place}; echo status $?\r")

    for place in range(1, 5):
        hop(place)
        terminal.wait_for(f"@h{place}")
    hop(5)
    terminal.wait_for("Detach, and go to h5 directly.")
    terminal.wait_for("status 3")

    hosts[1].cut(noticed=False)
    terminal.wait_for("The link to h2 dropped")
    hosts[1].mend()
    wait_host(chain[1], "h2", online=True)
    terminal.wait_for("status 3")

    for place in range(4, 0, -1):
        terminal.wait_for(f"@h{place}")
        terminal.press("C-b", "d")
    terminal.wait_for(re.compile(r"^ . p0\b"))
    for place, each in enumerate(chain):
        wait_clients(each, **{f"p{place}": int(place == 0)})
