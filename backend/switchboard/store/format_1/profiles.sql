CREATE TABLE profile_renames (
    old TEXT PRIMARY KEY,
    new TEXT NOT NULL
);
