CREATE TABLE hosts (
    name TEXT PRIMARY KEY,
    target TEXT NOT NULL,
    swbctl TEXT,
    status BLOB  -- the last that it reported, as JSON
) STRICT;
