"""The Python client, as the manual shows it."""

import re
import subprocess
import sys
from pathlib import Path

from switchboard.api.requests.tasks import PromptList
from tests.rigs.waiting import PATIENCE, until

MANUAL = Path(__file__).parents[3] / "docs" / "scripting.md"
SCRIPT = """
from switchboard import BadInput, Client, TimedOut

client = Client()
try:
    client.ask("shop", "[[hold then say walrus]]", timeout=0.05)
except TimedOut:
    print("timed out", flush=True)
print(client.wait("shop").answer, client.result("shop").answer, client.log("shop", last=2)[0].text)
print(client.search("walrus", project="shop")[0].name, client.frame("shop").status)
print(next(client.watch()).host == client.status().host)
try:
    client.frame("shoq")
except BadInput as error:
    print(error.code)
"""


def test_the_examples_in_the_manual_run(instance):
    instance.project(add=True)
    examples = re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL)
    in_parallel, forked = (instance.execute(sys.executable, "-c", each).stdout for each in examples)
    assert re.search(r"^shop/login completed .*the Login page", in_parallel, re.M)
    assert re.search(r"^shop/logout completed .*the Logout page", in_parallel, re.M)
    assert forked == "shop/another-way\n"


def test_a_script_that_waits_outlasts_a_crash_of_the_backend(instance):
    instance.start()
    command = [sys.executable, "-c", SCRIPT]
    with subprocess.Popen(command, env=instance.env, stdout=subprocess.PIPE, text=True) as script:
        try:
            assert script.stdout.readline() == "timed out\n"
            until(lambda: not instance.api.call(PromptList("shop")), "the prompt to be claimed")
            instance.kill_backend()
        finally:
            instance.release()
        said, _ = script.communicate(timeout=PATIENCE)
    assert said.splitlines() == ["walrus walrus walrus", "shop ready", "True", "unknown_frame"]
