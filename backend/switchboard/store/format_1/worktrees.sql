-- No row here refers to a frame: work must stay listed when its frame or project is removed.
CREATE TABLE worktrees (
    id TEXT PRIMARY KEY,
    project TEXT NOT NULL,
    path TEXT NOT NULL UNIQUE,
    repository TEXT NOT NULL,
    source TEXT NOT NULL,
    subfolder TEXT NOT NULL,
    branch TEXT NOT NULL,
    start TEXT NOT NULL,
    target TEXT,
    created_at REAL NOT NULL,
    state TEXT NOT NULL,
    copies TEXT NOT NULL,
    tip TEXT,
    teardown_failure TEXT,
    restoring TEXT
);
CREATE INDEX remaining_worktrees ON worktrees (state) WHERE state != 'removed';

CREATE TABLE checkpoints (
    id TEXT PRIMARY KEY,
    frame TEXT NOT NULL,
    created_at REAL NOT NULL,
    session TEXT,
    frontier TEXT NOT NULL,
    queue TEXT NOT NULL,
    digest TEXT,
    verified INTEGER NOT NULL,
    head TEXT,
    files INTEGER NOT NULL,
    size INTEGER NOT NULL,
    CHECK (digest IS NOT NULL OR NOT verified)
);
CREATE INDEX checkpoints_by_frame ON checkpoints (frame);

CREATE TABLE containers (
    id TEXT PRIMARY KEY,
    frame TEXT NOT NULL,
    engine TEXT NOT NULL,
    state TEXT NOT NULL
);
