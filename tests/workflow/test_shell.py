"""The loop with no agent installed."""


def test_a_shell_pushes_claims_and_completes_with_commands(instance):
    instance.configure(default_provider="shell")
    (instance.home / ".bashrc").write_text("PS1='prompt> '")
    terminal = instance.terminal("start", cwd=instance.project())
    instance.wait_frame("shop", status="ready")

    terminal.wait_for("prompt>")
    terminal.submit("cat")
    instance.wait_frame("shop", status="working")
    terminal.press("C-d")
    instance.wait_frame("shop", status="ready")

    terminal.submit("swbctl task push --title Fix --brief 'Mend the login'")
    assert "task claim" in instance.wait_frame("shop/fix", status="ready")["notice"]
    terminal.wait_gone("--title Fix")
    terminal.wait_for("prompt>")
    terminal.submit("swbctl task claim")
    terminal.wait_for("Mend the login")
    terminal.submit("echo last $((6 * 7)); swbctl task complete --summary Mended")

    instance.wait_frame("shop", queued=1)
    terminal.wait_for("--title Fix")
    assert "transition_claim" not in instance.screen("shop")
    terminal.submit("swbctl task claim")
    instance.wait_frame("shop/fix", state="closed", outcome="completed")
    assert "last 42" in instance.json("frame", "result", "--frame", "shop/fix")["screen"]
