-- One row per frame that has a log: how far it goes.
CREATE TABLE logs (
    id INTEGER PRIMARY KEY,
    frame TEXT NOT NULL UNIQUE REFERENCES frames ON DELETE CASCADE,
    ordinal INTEGER NOT NULL DEFAULT 0,
    digest TEXT NOT NULL DEFAULT '',
    session TEXT,
    heard_at REAL NOT NULL DEFAULT 0,
    claimed_at REAL NOT NULL DEFAULT 0,
    tokens INTEGER NOT NULL DEFAULT 0,
    base INTEGER REFERENCES logs ON DELETE SET NULL,
    inherited INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX logs_by_base ON logs (base) WHERE base IS NOT NULL;

-- Every session that a frame has had. Triggers fill it, so that one is read to its end even if
-- the frame has left it by the time that anything looks.
CREATE TABLE sources (
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    uuid TEXT NOT NULL,
    transcript TEXT,
    kind TEXT,
    place INTEGER NOT NULL,
    cursor TEXT NOT NULL DEFAULT '',
    copied_until REAL,
    state TEXT NOT NULL DEFAULT 'behind',
    PRIMARY KEY (frame, uuid)
);
CREATE INDEX sources_behind ON sources (frame) WHERE state = 'behind';
CREATE TRIGGER an_adopted_session_is_a_source AFTER INSERT ON frames WHEN new.session IS NOT NULL
BEGIN
    INSERT INTO sources (frame, uuid, transcript, kind, place) VALUES (
        new.id,
        json_extract(new.session, '$.uuid'),
        json_extract(new.session, '$.transcript'),
        json_extract(new.recipe, '$.kind'),
        1
    );
END;
CREATE TRIGGER a_session_is_a_source AFTER UPDATE OF session ON frames
WHEN new.session IS NOT NULL AND new.session IS NOT old.session
BEGIN
    INSERT INTO sources (frame, uuid, transcript, kind, place) VALUES (
        new.id,
        json_extract(new.session, '$.uuid'),
        json_extract(new.session, '$.transcript'),
        json_extract(new.recipe, '$.kind'),
        (SELECT coalesce(max(place), 0) + 1 FROM sources WHERE frame = new.id)
    )
    ON CONFLICT (frame, uuid) DO UPDATE SET
        transcript = coalesce(excluded.transcript, transcript),
        kind = excluded.kind,
        place = excluded.place,
        state = 'behind';
END;

CREATE TRIGGER an_agent_that_ends_may_have_said_more AFTER UPDATE OF ended ON launches
BEGIN UPDATE sources SET state = 'behind' WHERE frame = new.frame AND state = 'read'; END;

-- `words` is what the index is given in place of `text`, where the two differ.
-- `scope` is one more word, which stands for the project.
CREATE TABLE items (
    id INTEGER PRIMARY KEY,
    log INTEGER NOT NULL REFERENCES logs ON DELETE CASCADE,
    ordinal INTEGER NOT NULL,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    scope TEXT NOT NULL,
    text TEXT NOT NULL,
    words TEXT,
    UNIQUE (log, ordinal)
);
CREATE VIRTUAL TABLE items_index USING fts5 (
    words, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE items_words USING fts5vocab (items_index, 'instance');
-- Left to itself, FTS5 now and then merges for 50 ms inside a write that a switch waits for.
INSERT INTO items_index (items_index, rank)
VALUES ('automerge', 0), ('usermerge', 16), ('crisismerge', 64);
CREATE TRIGGER items_are_indexed AFTER INSERT ON items
BEGIN
    INSERT INTO items_index (rowid, words)
    VALUES (new.id, coalesce(new.words, new.text) || ' ' || new.scope);
END;
CREATE TRIGGER items_leave_no_words AFTER DELETE ON items
BEGIN
    INSERT INTO items_index (items_index, rowid, words)
    VALUES ('delete', old.id, coalesce(old.words, old.text) || ' ' || old.scope);
END;

-- Titles, briefs and handoffs. They get their `words`, and so are indexed, by the next search.
CREATE TABLE papers (
    id INTEGER PRIMARY KEY,
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at REAL NOT NULL,
    text TEXT NOT NULL,
    words TEXT,
    UNIQUE (frame, kind)
);
CREATE INDEX papers_to_index ON papers (id) WHERE words IS NULL;
CREATE VIRTUAL TABLE papers_index USING fts5 (
    words, content = '', columnsize = 0, tokenize = 'unicode61 remove_diacritics 2'
);
CREATE TRIGGER papers_are_indexed AFTER UPDATE OF words ON papers
BEGIN INSERT INTO papers_index (rowid, words) VALUES (new.id, new.words); END;
CREATE TRIGGER papers_leave_no_words AFTER DELETE ON papers WHEN old.words IS NOT NULL
BEGIN
    INSERT INTO papers_index (papers_index, rowid, words) VALUES ('delete', old.id, old.words);
END;
CREATE TRIGGER a_title_is_a_paper AFTER INSERT ON frames
BEGIN
    INSERT INTO papers (frame, kind, at, text) VALUES (new.id, 'title', new.created_at, new.title);
END;
CREATE TRIGGER a_new_title_is_a_paper AFTER UPDATE OF title ON frames
BEGIN
    DELETE FROM papers WHERE frame = new.id AND kind = 'title';
    INSERT INTO papers (frame, kind, at, text) VALUES (new.id, 'title', new.created_at, new.title);
END;
-- Both belong to the child: the brief that it was given, and the handoff that it sent.
CREATE TRIGGER briefs_and_handoffs_are_papers AFTER INSERT ON payloads
WHEN new.kind IN ('brief', 'handoff')
BEGIN
    DELETE FROM papers
    WHERE frame = iif(new.kind = 'brief', new.frame, new.sender) AND kind = new.kind;
    INSERT INTO papers (frame, kind, at, text)
    SELECT id, new.kind, new.created_at, rtrim(new.text || char(10) || new.note, char(10))
    FROM frames WHERE id = iif(new.kind = 'brief', new.frame, new.sender);
END;
CREATE TRIGGER a_cancelled_handoff_is_no_paper AFTER DELETE ON payloads
WHEN old.kind = 'handoff'
BEGIN
    DELETE FROM papers WHERE frame = old.sender AND kind = 'handoff' AND at = old.created_at;
END;

CREATE TABLE drafts (
    frame TEXT PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    text TEXT NOT NULL,
    revision INTEGER NOT NULL
);

-- What each composer last held. `revision` is that of the shared draft when the two last agreed.
CREATE TABLE composers (
    id TEXT PRIMARY KEY,
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    text TEXT NOT NULL,
    revision INTEGER NOT NULL,
    saved_at REAL NOT NULL,
    recovered INTEGER NOT NULL
);
CREATE INDEX composers_by_frame ON composers (frame);
