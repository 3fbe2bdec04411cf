-- Begun, and not yet followed by the frames.
CREATE TABLE profile_renames (
    old TEXT PRIMARY KEY,
    new TEXT NOT NULL
);

-- Keyring entries that are to go, unless the config names them when that is next looked at.
CREATE TABLE doubted_secrets (
    profile TEXT NOT NULL,
    variable TEXT NOT NULL,
    PRIMARY KEY (profile, variable)
);
