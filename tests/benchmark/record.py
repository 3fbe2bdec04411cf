"""Times the record: taking in a long transcript, switching meanwhile, and a large history."""

import json
import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

from switchboard.api.requests.backend import BackendStatus
from switchboard.api.requests.record import FrameLog, Search
from tests.benchmark import large
from tests.benchmark.figures import BYTES, Row
from tests.benchmark.ours import Ours
from tests.benchmark.stage import name
from tests.rigs import transcripts

_RATE = 20_000  # items a second
_WORDS = [large.COMMON_WORD, *(f"{random.Random(n).getrandbits(28):x}" for n in range(20_000))]


def taking_in(megabytes: int, samples: int) -> Iterator[Row]:
    with Ours() as ours, ThreadPoolExecutor() as beside:
        ours.start(2)
        instance, call = ours.instance, ours.instance.api.call
        backend = psutil.Process(call(BackendStatus()).pid)
        quiet = [ours.switch() for _ in range(samples + 1)][1:]
        [path] = instance.home.glob(f".claude/projects/*/{instance.frame(name(0))['session']}.*")
        _lengthen(path, megabytes)
        memory, began = [backend.memory_info().rss], time.perf_counter()

        def read():
            [last] = call(FrameLog(frame=name(0), last=1), timeout=600)
            return (time.perf_counter() - began) / last.ordinal

        reading, busy = beside.submit(read), []
        while not reading.done():
            busy.append(ours.switch())
            memory.append(backend.memory_info().rss)
        what = f"a {megabytes} MB transcript"
        yield Row(f"Take in {_RATE:,} items of {what}", [reading.result() * _RATE], limit=1)
        yield Row("The backend's growth meanwhile", [max(memory) - memory[0]], unit=BYTES)
        yield Row("Switch meanwhile", busy, "with none", quiet, 1.25)


def _lengthen(path: Path, megabytes: int) -> None:
    """As in real text, a word is about as frequent as the inverse of its rank."""
    chance = random.Random(0)

    def text(words: int) -> str:
        return " ".join(_WORDS[int(len(_WORDS) ** chance.random()) - 1] for _ in range(words))

    output = [{"type": "tool_result", "content": text(150)}]
    with path.open("a") as file:
        while file.tell() < megabytes * 1e6:
            asked, *answered = transcripts.turn(text(12), text(40))
            used = transcripts.call("Bash", command=text(6)), transcripts.prompt(output)
            file.writelines(f"{json.dumps(each)}\n" for each in (asked, *used, *answered))


def large_history(items: int, samples: int, in_turn: Callable) -> Iterator[Row]:
    size = large.Size(views=2, live=2, closed=items // 1000, items=items)
    with Ours() as ours, Ours() as empty:
        large.fill(ours.instance, size)
        large.fill(empty.instance, size._replace(closed=0))
        many = f"{size.closed:,} closed frames and {items:,} items"
        for what, query in _queries(ours).items():
            [taken] = in_turn(samples, partial(_search, ours, query))
            yield Row(f"Search {items:,} items: {what}", taken, limit=0.05)
        for what, measure, count in (
            ("`status --json`", Ours.status, samples),
            ("Backend start", _backend_start, samples // 2),
            ("Entry to the first paint", Ours.enter_cold, samples // 2),
        ):
            mine, its = in_turn(count, partial(measure, ours), partial(measure, empty))
            yield Row(f"{what}, {many}", mine, "none", its, 1.2)


def _queries(ours: Ours) -> dict[str, Search]:
    words = ours.instance.api.call(FrameLog(frame=f"{name(0)}/old-0", last=1))[0].text.split()
    word = max(words, key=len)
    return {
        "the commonest word": Search(large.COMMON_WORD),
        "the same in one project": Search(large.COMMON_WORD, name(0)),
        "two letters": Search(word[:2]),
        "three words, the last unfinished": Search(f"{large.COMMON_WORD} {words[-1]} {word[:3]}"),
        "no match": Search(f"{large.COMMON_WORD} walrus"),
    }


def _search(ours: Ours, query: Search) -> float:
    began = time.perf_counter()
    ours.instance.api.call(query)
    return time.perf_counter() - began


def _backend_start(ours: Ours) -> float:
    ours.instance.run("backend", "stop")
    return ours.status()
