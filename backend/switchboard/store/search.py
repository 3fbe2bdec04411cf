"""Finds titles, briefs, handoffs and log items by their words."""

from collections import Counter

import msgspec
from msgspec import Struct

from switchboard.model.frames import Frame
from switchboard.model.items import ItemKind
from switchboard.store import words
from switchboard.store.database import Store

_COMPLETIONS = 40
_SHORTEST_PREFIX = 3
_CANDIDATES = 1000  # the newest matches, among which each frame gets its share of the hits
_SHARE = 5
_MERGED_PAGES = 32
_PAPERS_AT_ONCE = 100


class Match(Struct, frozen=True):
    frame: str
    kind: ItemKind
    text: str
    at: float
    ordinal: int | None = None


async def papers(store: Store, query: str, project: str | None, limit: int) -> list[Match]:
    """Titles first. A title is also found by any part of it, punctuation included."""
    await _index_papers(store)
    terms = words.terms(query)
    phrases = [words.phrase(term) for term in terms] or ['""']
    prefix = "*" if terms and words.last_word(terms[-1])[1] else ""
    rows = await store.rows(
        "SELECT frame, kind, text, at FROM papers JOIN frames ON frames.id = frame"
        " WHERE papers.id IN ("
        "  SELECT rowid FROM papers_index(?1) UNION ALL"
        "  SELECT papers.id FROM frames CROSS JOIN papers ON frame = frames.id AND kind = 'title'"
        "  WHERE instr(lower(title), lower(?2))"
        " ) AND project = coalesce(?3, project) ORDER BY kind != 'title', at DESC LIMIT ?4",
        *(" AND ".join(phrases) + prefix, query.strip(), project, limit),
    )
    return [msgspec.convert(dict(row), Match) for row in rows]


async def items(store: Store, query: str, project: str | None, limit: int) -> list[Match]:
    """The last word may be unfinished."""
    if not (terms := words.terms(query)):
        return []
    *whole, last = terms
    rest = [words.phrase(term) for term in whole]
    if project:
        rest.append(words.phrase(words.scope(project)))
    # FTS5 gathers every occurrence of a prefix before it gives one row; a word it reads lazily.
    head, start = words.last_word(last)
    endings = await _completions(store, start) if start else []
    many = len(endings) > _COMPLETIONS
    tried = [] if many and head else [head + ending for ending in endings]
    either = " OR ".join(map(words.phrase, [last, *tried]))
    found = await _newest(store, [*rest, f"({either})"], project, limit)
    if len(found) < limit and many and len(last) >= _SHORTEST_PREFIX:
        found = await _newest(store, [*rest, f"{words.phrase(last)}*"], project, limit)
    return found


async def frames_of(store: Store, matches: list[Match]) -> dict[str, Frame]:
    ids = msgspec.json.encode({match.frame for match in matches}).decode()
    found = await store.select(Frame, "id IN (SELECT value FROM json_each(?))", ids)
    return {frame.id: frame for frame in found}


async def tidy(store: Store) -> None:
    """Merge a little of the index."""
    async with store.transaction(durable=False) as change:
        merge = "INSERT INTO items_index (items_index, rank) VALUES ('merge', ?)"
        await change.execute(merge, _MERGED_PAGES)


async def _completions(store: Store, start: str) -> list[str]:
    """The first few longer words that begin so."""
    following = (
        "SELECT term FROM items_words WHERE term >= {} AND term < ?1 || char(1114111) LIMIT 1"
    )
    rows = await store.rows(
        f"WITH RECURSIVE found(word) AS (SELECT ({following.format('?1 || char(1)')}) UNION ALL"
        f" SELECT ({following.format('word || char(1)')}) FROM found WHERE word NOT NULL LIMIT ?2)"
        " SELECT word FROM found WHERE word NOT NULL",
        *(start, _COMPLETIONS + 1),
    )
    return [row["word"] for row in rows]


async def _newest(store: Store, phrases: list[str], project: str | None, limit: int) -> list[Match]:
    candidates = await store.rows(
        "SELECT items.id, log FROM"
        " (SELECT rowid FROM items_index(?) ORDER BY rowid DESC LIMIT ?) AS matched"
        " CROSS JOIN items ON items.id = matched.rowid",
        *(" AND ".join(phrases), max(limit, _CANDIDATES)),
    )
    seen: Counter[int] = Counter()
    ranked = []
    for item, log in candidates:
        ranked.append((seen[log] // _SHARE, -item))
        seen[log] += 1
    rows = await store.rows(
        "SELECT frame, kind, text, at, items.ordinal FROM items JOIN logs ON logs.id = log"
        " JOIN frames ON frames.id = frame WHERE items.id IN (SELECT value FROM json_each(?))"
        " AND project = coalesce(?, project) ORDER BY at DESC, items.id DESC",
        *(str([-item for _, item in sorted(ranked)[:limit]]), project),
    )
    return [msgspec.convert(dict(row), Match) for row in rows]


async def _index_papers(store: Store) -> None:
    sql = "SELECT id, text FROM papers WHERE words IS NULL LIMIT ?"
    while await store.rows(sql, 1):
        async with store.transaction(durable=False) as change:
            rows = await change.execute(sql, _PAPERS_AT_ONCE)
            await change.execute(
                "UPDATE papers SET words = coalesce(value, text) FROM json_each(?)"
                " WHERE papers.id = CAST(key AS INTEGER)",
                msgspec.json.encode({row["id"]: words.of(row["text"]) for row in rows}).decode(),
            )
