#include "storage/schema.h"

#include <array>

namespace vix {
namespace {

// Append only: users' files have run the earlier ones.
constexpr std::array kMigrations = {
    R"sql(
      CREATE TABLE jobs (
        number     INTEGER PRIMARY KEY,
        id         TEXT    NOT NULL UNIQUE,
        key        TEXT    NOT NULL,
        created_ms INTEGER NOT NULL,
        attempts   INTEGER NOT NULL,
        cached     INTEGER NOT NULL,
        request    BLOB    NOT NULL,
        outcome    BLOB
      ) STRICT;
      CREATE INDEX unfinished_jobs ON jobs (number) WHERE outcome IS NULL;
      CREATE TABLE results (
        key    TEXT PRIMARY KEY,
        result BLOB NOT NULL
      ) STRICT
    )sql",

    R"sql(
      ALTER TABLE jobs ADD COLUMN client   TEXT    NOT NULL DEFAULT 'local';
      ALTER TABLE jobs ADD COLUMN batch    TEXT;
      ALTER TABLE jobs ADD COLUMN priority INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE jobs ADD COLUMN label    TEXT    NOT NULL DEFAULT '';
      ALTER TABLE jobs ADD COLUMN lineage  INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE jobs ADD COLUMN miss     TEXT    NOT NULL DEFAULT '';
      ALTER TABLE jobs ADD COLUMN scanned  INTEGER NOT NULL DEFAULT 1;
      ALTER TABLE jobs ADD COLUMN ending   INTEGER NOT NULL DEFAULT 0;
      ALTER TABLE jobs ADD COLUMN ended_us INTEGER;
      -- A serialised Outcome starts with 0A if it is a result. A cancellation is an error (12) whose code (08) is 0C.
      UPDATE jobs
        SET scanned = key <> '', ended_us = created_ms * 1000,
            ending = CASE WHEN substr(outcome, 1, 1) = x'0A' THEN 1 WHEN substr(outcome, 3, 2) = x'080C' THEN 3 ELSE 2 END
        WHERE outcome IS NOT NULL;
      DROP INDEX unfinished_jobs;
      CREATE INDEX unfinished_jobs ON jobs (number)          WHERE ending = 0;
      CREATE INDEX unfinished_keys ON jobs (key)             WHERE ending = 0;
      CREATE INDEX failed_jobs     ON jobs (ending, number)  WHERE ending > 1;
      CREATE INDEX jobs_by_key     ON jobs (key, client);
      CREATE INDEX jobs_by_client  ON jobs (client, number);
      CREATE INDEX jobs_by_lineage ON jobs (lineage, number);
      CREATE INDEX jobs_by_end     ON jobs (ended_us)        WHERE ended_us IS NOT NULL;
      CREATE INDEX jobs_of_batch   ON jobs (batch, number)   WHERE batch IS NOT NULL;
      CREATE INDEX ends_of_batch   ON jobs (batch, ended_us) WHERE batch IS NOT NULL;

      CREATE TABLE events (
        job     INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
        time_us INTEGER NOT NULL,
        text    TEXT    NOT NULL,
        PRIMARY KEY (job, time_us)
      ) STRICT, WITHOUT ROWID;

      CREATE TABLE batches (
        number     INTEGER PRIMARY KEY,
        id         TEXT    NOT NULL UNIQUE,
        client     TEXT    NOT NULL,
        name       TEXT    NOT NULL,
        created_ms INTEGER NOT NULL,
        size       INTEGER NOT NULL,
        stopped    INTEGER NOT NULL DEFAULT 0,
        unfinished INTEGER NOT NULL DEFAULT 0,
        succeeded  INTEGER NOT NULL DEFAULT 0,
        failed     INTEGER NOT NULL DEFAULT 0,
        cancelled  INTEGER NOT NULL DEFAULT 0,
        cached     INTEGER NOT NULL DEFAULT 0
      ) STRICT;
      -- Inserting a job's columns here adds it to its batch's counts, or with a step of -1 takes it off.
      CREATE VIEW tally (batch, ending, cached, step) AS SELECT NULL, NULL, NULL, NULL;
      CREATE TRIGGER tally_job INSTEAD OF INSERT ON tally BEGIN
        UPDATE batches
          SET unfinished = unfinished + new.step * (new.ending = 0), succeeded = succeeded + new.step * (new.ending = 1),
              failed = failed + new.step * (new.ending = 2), cancelled = cancelled + new.step * (new.ending = 3),
              cached = cached + new.step * new.cached
          WHERE id = new.batch;
      END;
      CREATE TRIGGER job_joined AFTER INSERT ON jobs WHEN new.batch IS NOT NULL BEGIN
        INSERT INTO tally VALUES (new.batch, new.ending, new.cached, 1);
      END;
      CREATE TRIGGER job_changed AFTER UPDATE OF ending, cached ON jobs WHEN new.batch IS NOT NULL BEGIN
        INSERT INTO tally VALUES (old.batch, old.ending, old.cached, -1), (new.batch, new.ending, new.cached, 1);
      END;
      CREATE TRIGGER job_left AFTER DELETE ON jobs WHEN old.batch IS NOT NULL BEGIN
        INSERT INTO tally VALUES (old.batch, old.ending, old.cached, -1);
      END;

      CREATE TABLE blobs (
        number  INTEGER PRIMARY KEY,
        sha256  TEXT    NOT NULL,
        size    INTEGER NOT NULL,
        used_ms INTEGER NOT NULL,
        UNIQUE (sha256, size)
      ) STRICT;
      CREATE INDEX blobs_by_use ON blobs (used_ms);
      CREATE TABLE uses (
        key  TEXT    NOT NULL,
        blob INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
        part INTEGER NOT NULL,
        PRIMARY KEY (key, blob, part)
      ) STRICT, WITHOUT ROWID;
      CREATE INDEX uses_by_blob ON uses (blob, part);
      CREATE TABLE uploads (
        blob   INTEGER NOT NULL REFERENCES blobs ON DELETE CASCADE,
        client TEXT    NOT NULL,
        PRIMARY KEY (blob, client)
      ) STRICT, WITHOUT ROWID;
      -- They list no uses, and are under the keys of an earlier build.
      DELETE FROM results;

      CREATE TABLE totals (
        jobs    INTEGER NOT NULL,
        results INTEGER NOT NULL,
        blobs   INTEGER NOT NULL,
        bytes   INTEGER NOT NULL
      ) STRICT;
      INSERT INTO totals SELECT count(*), 0, 0, 0 FROM jobs;
      CREATE TRIGGER job_added      AFTER INSERT ON jobs    BEGIN UPDATE totals SET jobs = jobs + 1; END;
      CREATE TRIGGER job_deleted    AFTER DELETE ON jobs    BEGIN UPDATE totals SET jobs = jobs - 1; END;
      CREATE TRIGGER result_added   AFTER INSERT ON results BEGIN UPDATE totals SET results = results + 1; END;
      CREATE TRIGGER result_deleted AFTER DELETE ON results BEGIN UPDATE totals SET results = results - 1; END;
      CREATE TRIGGER blob_added AFTER INSERT ON blobs BEGIN
        UPDATE totals SET blobs = blobs + 1, bytes = bytes + new.size;
      END;
      CREATE TRIGGER blob_deleted AFTER DELETE ON blobs BEGIN
        UPDATE totals SET blobs = blobs - 1, bytes = bytes - old.size;
      END;

      CREATE TABLE holds (
        name TEXT PRIMARY KEY
      ) STRICT, WITHOUT ROWID
    )sql",
};

}  // namespace

std::span<const char* const> Migrations() { return kMigrations; }

}  // namespace vix
