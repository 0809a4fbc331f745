CREATE TABLE imports (
  id          INTEGER PRIMARY KEY,
  file        TEXT NOT NULL UNIQUE, -- the input's full path, or - for a stream
  columns     TEXT NOT NULL,        -- the address columns
  directory   TEXT NOT NULL,        -- who gave the verdicts
  row_count   INTEGER NOT NULL,
  started     TEXT NOT NULL,        -- UTC
  fingerprint TEXT NOT NULL         -- of the file's bytes and the settings
);

CREATE TABLE results (
  import_id INTEGER NOT NULL REFERENCES imports,
  row       INTEGER NOT NULL, -- from 1, below the header
  line      INTEGER NOT NULL, -- where the row starts in the file
  address   TEXT NOT NULL,    -- for a malformed row, its whole text
  status    TEXT NOT NULL,
  place     TEXT,
  lat       REAL,
  lon       REAL,
  note      TEXT,
  PRIMARY KEY (import_id, row)
) WITHOUT ROWID;

CREATE TABLE answers (
  directory TEXT NOT NULL,
  address   TEXT NOT NULL,
  status    TEXT NOT NULL,
  place     TEXT,
  lat       REAL,
  lon       REAL,
  note      TEXT,
  PRIMARY KEY (directory, address)
) WITHOUT ROWID;

CREATE TABLE outputs (
  file   TEXT NOT NULL, -- a checked file's full path
  sha256 TEXT NOT NULL, -- of what an import wrote there
  PRIMARY KEY (file, sha256)
) WITHOUT ROWID;
