CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The name in lower case.
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL
);
CREATE TABLE facts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    text TEXT NOT NULL
);
CREATE TABLE faces (
    person INTEGER NOT NULL REFERENCES people ON DELETE CASCADE,
    -- The SHA-256 of the model that made the vector.
    model TEXT NOT NULL,
    vector BLOB NOT NULL,
    consent TEXT NOT NULL,
    enrolled TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP
);
-- The cache. An entry with no wearer was made by role-play.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    wearer INTEGER REFERENCES people ON DELETE CASCADE,
    partner INTEGER REFERENCES people ON DELETE CASCADE,
    -- JSON: the factors, the cues, and what the prompt held about the two.
    occasion TEXT NOT NULL,
    utterance TEXT NOT NULL,
    -- Little-endian f32, of all-MiniLM-L6-v2.
    vector BLOB NOT NULL,
    -- JSON.
    suggestion TEXT NOT NULL
);
-- The facts that were in an entry's prompt.
CREATE TABLE uses (
    entry INTEGER NOT NULL REFERENCES entries ON DELETE CASCADE,
    fact INTEGER NOT NULL REFERENCES facts ON DELETE CASCADE,
    PRIMARY KEY (entry, fact)
);
CREATE INDEX facts_by_person ON facts (person);
CREATE INDEX uses_by_fact ON uses (fact);
CREATE TRIGGER entries_go_with_their_facts BEFORE DELETE ON facts BEGIN
    DELETE FROM entries WHERE id IN (SELECT entry FROM uses WHERE fact = old.id);
END;
-- "SLSM"
PRAGMA application_id = 1397510989;
PRAGMA user_version = 1;
