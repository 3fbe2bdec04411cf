CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    provider TEXT,
    created_at REAL NOT NULL
);

CREATE TABLE views (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    mode TEXT NOT NULL,
    frame TEXT UNIQUE REFERENCES frames,
    created_at REAL NOT NULL,
    revision INTEGER NOT NULL,
    previous_frame TEXT,
    shell INTEGER NOT NULL
);

CREATE TABLE frames (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
    name TEXT NOT NULL UNIQUE,
    title TEXT NOT NULL,
    checkout TEXT NOT NULL,
    created_at REAL NOT NULL,
    parent TEXT REFERENCES frames,
    depth INTEGER NOT NULL,
    state TEXT NOT NULL,
    outcome TEXT,
    closed_at REAL,
    profile TEXT,
    recipe TEXT,
    session TEXT,
    view TEXT REFERENCES views,  -- one column, so one owner
    focused_at REAL NOT NULL,
    shares_checkout INTEGER NOT NULL,
    news INTEGER NOT NULL,
    read INTEGER NOT NULL,
    child_result TEXT,
    last_words TEXT,
    cut_off INTEGER NOT NULL,
    archived INTEGER NOT NULL,
    background INTEGER NOT NULL,
    read_only INTEGER NOT NULL,
    fork_of TEXT,
    usage TEXT,
    branch TEXT,
    container TEXT,
    suspended INTEGER NOT NULL,
    stopped_children TEXT NOT NULL,
    health TEXT NOT NULL,
    CHECK ((state = 'closed') = (outcome IS NOT NULL))
);
CREATE UNIQUE INDEX one_workspace_per_project ON frames (project) WHERE parent IS NULL;
CREATE INDEX live_frames ON frames (state) WHERE state != 'closed';
CREATE INDEX closed_frames ON frames (closed_at) WHERE closed_at IS NOT NULL;
CREATE INDEX frames_by_parent ON frames (parent);
CREATE INDEX frames_by_project ON frames (project);
CREATE INDEX frames_by_view ON frames (view) WHERE view IS NOT NULL;

CREATE TABLE earlier_sessions (
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    uuid TEXT NOT NULL,
    PRIMARY KEY (frame, uuid)
);

CREATE TABLE results (
    id TEXT PRIMARY KEY REFERENCES frames ON DELETE CASCADE,
    answer TEXT,
    screen TEXT
);

CREATE TABLE contexts (
    id TEXT PRIMARY KEY,  -- one row per checkout, so one foreground
    foreground TEXT UNIQUE REFERENCES frames ON DELETE CASCADE,
    generation INTEGER NOT NULL
);

CREATE TABLE launches (
    id TEXT PRIMARY KEY,
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    kind TEXT NOT NULL,
    pane TEXT NOT NULL,
    pid INTEGER NOT NULL,
    birth TEXT NOT NULL,
    generation TEXT NOT NULL,
    created_at REAL NOT NULL,
    capability TEXT,
    tools_port INTEGER,
    expected_session TEXT,
    status_folder TEXT,
    frontier TEXT NOT NULL,
    activity TEXT NOT NULL,
    confirmed TEXT NOT NULL,
    stopping INTEGER NOT NULL,
    ended INTEGER NOT NULL,
    CHECK (NOT ended OR capability IS NULL)
);
CREATE UNIQUE INDEX one_launch_per_frame ON launches (frame) WHERE NOT ended;
CREATE INDEX launches_by_frame ON launches (frame);

CREATE TABLE transitions (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    source TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    target TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    view TEXT,
    created_at REAL NOT NULL,
    state TEXT NOT NULL,
    hold TEXT,
    at_once INTEGER NOT NULL,
    released INTEGER NOT NULL,
    confirmed INTEGER NOT NULL
);
CREATE UNIQUE INDEX one_prepared_per_source ON transitions (source)
    WHERE state IN ('prepared', 'executing');
CREATE UNIQUE INDEX one_executing_per_view ON transitions (view) WHERE state = 'executing';
CREATE INDEX transitions_by_state ON transitions (state);
CREATE INDEX transitions_by_source ON transitions (source);
CREATE INDEX transitions_by_target ON transitions (target);

CREATE TABLE payloads (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    frame TEXT NOT NULL REFERENCES frames ON DELETE CASCADE,
    sender TEXT,
    text TEXT NOT NULL,
    created_at REAL NOT NULL,
    note TEXT NOT NULL,
    transition TEXT UNIQUE,
    occasion TEXT UNIQUE,
    state TEXT NOT NULL,
    claimed_in TEXT,
    claimed_at REAL
);
CREATE UNIQUE INDEX one_brief_per_frame ON payloads (frame) WHERE kind = 'brief';
CREATE UNIQUE INDEX one_handoff_per_frame ON payloads (sender)
    WHERE kind = 'handoff' AND state != 'withdrawn';
CREATE INDEX payloads_by_state ON payloads (state);
CREATE INDEX payloads_by_frame ON payloads (frame, claimed_at);
CREATE INDEX payloads_by_sender ON payloads (sender);
CREATE TRIGGER payloads_are_immutable BEFORE UPDATE OF kind, frame, sender, text, note ON payloads
BEGIN SELECT RAISE(ABORT, 'a payload is immutable'); END;

CREATE TABLE control_turns (
    id TEXT PRIMARY KEY,
    payload TEXT NOT NULL REFERENCES payloads ON DELETE CASCADE,
    frame TEXT NOT NULL,
    state TEXT NOT NULL,
    way TEXT,
    launch TEXT,
    submitted_at REAL
);
CREATE UNIQUE INDEX one_control_turn_per_payload ON control_turns (payload) WHERE state != 'done';
CREATE UNIQUE INDEX one_control_turn_at_a_time ON control_turns (frame)
    WHERE state IN ('submitted', 'started');
CREATE INDEX control_turns_by_payload ON control_turns (payload);
CREATE TRIGGER one_submission_per_control_turn BEFORE UPDATE OF way ON control_turns
WHEN old.way IS NOT NULL
BEGIN SELECT RAISE(ABORT, 'a control turn is submitted once'); END;

CREATE TABLE recoveries (
    id TEXT PRIMARY KEY,
    cause TEXT NOT NULL,
    subject TEXT NOT NULL,
    frame TEXT REFERENCES frames ON DELETE CASCADE,
    message TEXT NOT NULL,
    remedy TEXT NOT NULL,
    created_at REAL NOT NULL,
    resolved INTEGER NOT NULL
);
CREATE UNIQUE INDEX one_recovery_per_cause ON recoveries (cause, subject) WHERE NOT resolved;

CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    digest TEXT NOT NULL,
    reply BLOB
);

CREATE TABLE recent_folders (
    kind TEXT NOT NULL,
    path TEXT NOT NULL,
    used_at REAL NOT NULL,
    PRIMARY KEY (kind, path)
);
