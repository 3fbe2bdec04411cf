CREATE TABLE windows (
    view TEXT PRIMARY KEY,  -- one row per view, so one window or one lease; it may be another host's
    desktop TEXT NOT NULL,
    lease TEXT NOT NULL UNIQUE,
    leased_at REAL NOT NULL,
    seconds REAL NOT NULL,
    pid INTEGER,
    birth TEXT
);
