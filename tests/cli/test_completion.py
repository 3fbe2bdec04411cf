"""Tab, in the real shells."""

import os

import pytest

SHELLS = {
    "bash": (["--norc"], 'eval "$(swbctl completion bash)"'),
    "zsh": (["-f"], 'autoload compinit; compinit -u; eval "$(swbctl completion zsh)"'),
    "fish": (
        ["--no-config"],
        "set fish_autosuggestion_enabled 0; swbctl completion fish | source",
    ),
}
COMPLETIONS = {
    "swbctl checkp": "swbctl checkpoint",
    "swbctl frame unar": "swbctl frame unarchive",
    "swbctl task push --brief-f": "swbctl task push --brief-file",
    "swbctl view mode dir": "swbctl view mode direct",
    "swbctl frame show --frame sh": "swbctl frame show --frame shop",
    "swbctl frame list --project=sh": "swbctl frame list --project=shop",
    "swbctl frame new --provider fa": "swbctl frame new --provider fake",
    "swbctl prompt send --file pla": "swbctl prompt send --file plan.md",
    "swbctl project add fol": "swbctl project add folder",
}


@pytest.mark.parametrize("shell", SHELLS)
def test_tab_completes_commands_options_paths_and_live_names(instance, shell):
    instance.project("shop", add=True)
    (instance.home / "plan.md").touch()
    (instance.home / "folder").mkdir()
    (instance.home / "folly.txt").touch()
    flags, set_up = SHELLS[shell]
    terminal = instance.terminal(*flags, program=shell)
    terminal.type(f"{set_up}; printf 'set%s\\n' -up\r")
    terminal.wait_for("set-up")
    for typed, completed in COMPLETIONS.items():
        terminal.type(f"{typed}\t")
        terminal.wait_for(completed)
        terminal.press("C-u")
        terminal.wait_gone(completed)


def test_an_option_that_is_given_or_ruled_out_is_not_offered(instance):
    offers = instance.run("__complete", "frame", "new", "--here", "--").stdout
    assert "--title\t" in offers
    assert "--here\t" not in offers
    assert "--worktree\t" not in offers


def test_completion_never_starts_the_backend(instance):
    assert instance.run("__complete", "frame", "show", "--frame", "").stdout == "none\n"
    assert not os.path.exists(instance.paths.run)
