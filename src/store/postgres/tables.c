/* The SQL that creates and upgrades the tables. */
#include "store/postgres/tables.h"

#include "store/postgres/problem.h"

#define IF_NEW                                                                                     \
    " IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'hexmapd' AND tablename = 'format')" \
    " THEN "

/*
 * A new database is made in format 1 and then upgraded, so that all have the same tables. It looks
 * again under the lock, since another replica may be starting too.
 */
static const char format_1[] =
    "DO $$ BEGIN" IF_NEW "PERFORM " WRITERS_LOCK "; END IF;" IF_NEW
    "IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'hexmapd')"
    " THEN CREATE SCHEMA hexmapd; END IF;"
    "CREATE TABLE format (version integer NOT NULL);"
    "INSERT INTO format VALUES (1);"
    "CREATE TABLE snapshots (digest bytea PRIMARY KEY, bytes bytea NOT NULL);"
    "ALTER TABLE snapshots ALTER bytes SET STORAGE EXTERNAL;"
    "CREATE TABLE maps (name text COLLATE \"C\" PRIMARY KEY, version bigint NOT NULL,"
    " stamp bytea NOT NULL, key_digest bytea NOT NULL, hex_count bigint NOT NULL,"
    " is_public boolean NOT NULL, snapshot bytea NOT NULL, snapshot_version bigint NOT NULL)"
    " WITH (fillfactor = 70);"
    "CREATE INDEX maps_by_snapshot ON maps (snapshot);"
    "CREATE TABLE patches (map text COLLATE \"C\", version bigint, text text NOT NULL,"
    " PRIMARY KEY (map, version));"
    "CREATE TABLE floors (slot integer PRIMARY KEY, version bigint NOT NULL);"
    "CREATE TABLE changes (position bigint PRIMARY KEY, writer integer NOT NULL,"
    " names text[] NOT NULL);"
    "END IF; END $$;";

/* The sums of checksum.c, for statements to call: only the server knows a put's version. */
#define CHECKSUM_FUNCTIONS                                                                         \
    "CREATE FUNCTION checksum (name text, version bigint, stamp bytea, rest bytea)"                \
    " RETURNS bytea LANGUAGE sql STABLE RETURN substr(sha256(convert_to(name, 'UTF8')"             \
    "  || decode('00', 'hex') || int8send(version) || stamp || rest), 1, 16);"                     \
    "CREATE FUNCTION head_checksum (name text, version bigint, stamp bytea, key_digest bytea,"     \
    "  hex_count bigint, is_public boolean, modified bigint, ttl bigint)"                          \
    " RETURNS bytea LANGUAGE sql STABLE RETURN checksum(name, version, stamp, key_digest"          \
    "  || int8send(hex_count) || int8send(modified) || int8send(ttl) || boolsend(is_public));"     \
    "CREATE FUNCTION snapshot_checksum (name text, version bigint, digest bytea)"                  \
    " RETURNS bytea LANGUAGE sql STABLE RETURN checksum(name, version, digest, '');"               \
    "CREATE FUNCTION patch_checksum (name text, version bigint, stamp bytea, patch text)"          \
    " RETURNS bytea LANGUAGE sql STABLE"                                                           \
    " RETURN checksum(name, version, stamp, convert_to(patch, 'UTF8'));"

/*
 * It takes as long as the tables need, and other new replicas wait for it. No new column has a
 * default, so a replica that knows only format 1 can add no map, patch or snapshot: its transaction
 * fails, and it is refused when it reconnects.
 */
static const char format_2[] =
    "BEGIN; SET LOCAL statement_timeout = 0; SET LOCAL lock_timeout = 0;"
    "SELECT FROM " WRITERS_LOCK "; SET LOCAL lock_timeout = '10s';"
    "DO $$ BEGIN IF (SELECT version FROM format) = 1 THEN "
    "LOCK maps, patches, snapshots;" CHECKSUM_FUNCTIONS
    "ALTER TABLE maps ADD checksum bytea, ADD snapshot_checksum bytea,"
    " ADD modified bigint NOT NULL DEFAULT 0, ADD ttl bigint NOT NULL DEFAULT 0;"
    /* Setting the type rewrites each row once, where an UPDATE would leave a dead one behind. */
    "ALTER TABLE maps ALTER checksum TYPE bytea USING head_checksum(name, " HEAD_COLUMNS "),"
    " ALTER snapshot_checksum TYPE bytea USING snapshot_checksum(name, snapshot_version, snapshot),"
    " ALTER checksum SET NOT NULL, ALTER snapshot_checksum SET NOT NULL,"
    " ALTER modified DROP DEFAULT, ALTER ttl DROP DEFAULT;"
    "ALTER TABLE patches ADD stamp_before bytea NOT NULL DEFAULT decode(repeat('00', 16), 'hex'),"
    " ADD checksum bytea;"
    "ALTER TABLE patches ALTER checksum TYPE bytea"
    " USING patch_checksum(map, version, stamp_before, text),"
    " ALTER checksum SET NOT NULL, ALTER stamp_before DROP DEFAULT;"
    "ALTER TABLE snapshots ADD format integer NOT NULL DEFAULT 1;"
    "ALTER TABLE snapshots ALTER format DROP DEFAULT;"
    "UPDATE format SET version = 2;"
    "END IF; END $$; COMMIT;";

static bool read_format(pg_link *link, int64_t *format, problem *error)
{
    pg_add(link, "SELECT version FROM format;");
    return pg_run_for_integer(link, format, error);
}

static bool create_or_upgrade(pg_link *link, int64_t *format, problem *error)
{
    pg_add(link, format_1);
    if (!read_format(link, format, error))
        return false;
    if (*format != 1)
        return true;
    link->is_patient = true;
    pg_add(link, format_2);
    bool ok = read_format(link, format, error);
    link->is_patient = false;
    return ok;
}

bool pg_check_tables(pg_link *link, bool may_create, problem *error)
{
    int64_t format;
    if (!(may_create ? create_or_upgrade : read_format)(link, &format, error))
        return false;
    if (format < STORE_FORMAT)
        return pg_problem(error,
                          "its tables are in an older format; restart hexmapd to upgrade them");
    return format_is_readable(format, error) || problem_prefix(error, "the database");
}
