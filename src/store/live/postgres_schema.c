#include "store/live/postgres_schema.h"

#include "store/live/postgres_problem.h"

enum {
    FORMAT_VERSION = 1,
    OLDEST_SERVER = 140000
};

/* The number is "hexmapd" in ASCII. */
#define WRITERS_LOCK "pg_advisory_xact_lock(29384965483491428)"

static const char settings[] =
    "SET search_path = hexmapd;"
    /* Only remote_apply promises more than on. */
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') <> 'remote_apply';"
    /* A statement must see what was committed while it waited for the lock. */
    "SET default_transaction_isolation = 'read committed';"
    /* A replica that is cut off in its turn loses it before the others give up waiting. */
    "SET idle_in_transaction_session_timeout = '2s';"
    "SET lock_timeout = '3s';"
    "SET statement_timeout = '60s';"
    "SET idle_session_timeout = '5min';"
    "SET tcp_user_timeout = '60s';"
    /* Plans are made once, and must use the indexes however small the tables were then. */
    "SET plan_cache_mode = force_generic_plan;"
    "SET enable_seqscan = off;"
    "SET enable_bitmapscan = off;"
    "SET max_parallel_workers_per_gather = 0;"
    "SET jit = off;";

#define IF_NEW                                                                                     \
    " IF NOT EXISTS (SELECT FROM pg_tables WHERE schemaname = 'hexmapd' AND tablename = 'format')" \
    " THEN "

/* It looks again under the lock, since another replica may be starting too. */
static const char schema[] =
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

#define LATEST "(SELECT coalesce(max(position), 0) AS latest FROM changes) AS clock"

/*
 * Ends a WITH in which the map $1 has left its snapshot, if `past` has a row. Drops the patches up
 * to `past.through`, and `past.snapshot` unless another map has it.
 */
#define DROP_PAST                                                                                  \
    " dropped AS (DELETE FROM patches WHERE map = $1 AND version <= (SELECT through FROM past)),"  \
    " collected AS (DELETE FROM snapshots WHERE digest = (SELECT snapshot FROM past)"              \
    "  AND NOT EXISTS (SELECT FROM maps"                                                           \
    "   WHERE snapshot = (SELECT snapshot FROM past) AND name <> $1)) "

#define KEEP_HIGHER_FLOOR                                                                          \
    " ON CONFLICT (slot) DO UPDATE SET version = greatest(floors.version, excluded.version)"

/*
 * Both listings give at least one row, for the position. Here and below, joins use "= ANY" and
 * "IS TRUE" so that the planner has one way to go: a probe of the index for each row.
 */
static const char reads[] =
    "PREPARE list_maps AS SELECT " HEAD_COLUMNS ", name, latest"
    " FROM " LATEST " LEFT JOIN maps ON true;"

    "PREPARE list_changes (bigint) AS SELECT " HEAD_COLUMNS ", changed.name, latest"
    " FROM " LATEST " LEFT JOIN (SELECT DISTINCT unnest(names) AS name FROM changes"
    "  WHERE position > $1 AND writer <> pg_backend_pid()) AS changed ON true"
    " LEFT JOIN maps ON maps.name = ANY (ARRAY[changed.name]);"

    "PREPARE load_map (text, bigint) AS"
    " SELECT " HEAD_COLUMNS ", snapshot, snapshot_version, made, text FROM maps LEFT JOIN"
    "  (SELECT version AS made, text FROM patches WHERE map = $1 AND version > $2) AS later ON true"
    " WHERE name = $1 ORDER BY made;"

    "PREPARE find_snapshot (bytea) AS SELECT bytes FROM snapshots WHERE digest = $1;"

    /* A damaged snapshot does not count, so that a new upload mends it. */
    "PREPARE has_snapshot (bytea) AS"
    " SELECT count(*) FROM snapshots WHERE digest = $1 AND substr(sha256(bytes), 1, 16) = $1;";

/* Those that change a head give a row if it was as expected: the change's index, and a version. */
static const char changes[] =
    /* The name, the index, the expected version and stamp, the head, its snapshot, the slot. */
    "PREPARE put_map (text, int, bigint, bytea, bigint, bytea, bytea, bigint, int, bytea, int) AS"
    " WITH old AS (SELECT * FROM maps WHERE name = $1),"
    " next AS (SELECT greatest($5, (SELECT version + 1 FROM floors WHERE slot = $11 AND $3 = 0))"
    "  AS version),"
    " made AS (INSERT INTO maps SELECT $1, version, $6, $7, $8, $9 <> 0, $10, version FROM next"
    "  WHERE coalesce((SELECT version = $3 AND stamp = $4 FROM old), $3 = 0)"
    "  AND EXISTS (SELECT FROM snapshots WHERE digest = $10)"
    "  ON CONFLICT (name) DO UPDATE SET (" HEAD_COLUMNS ", snapshot, snapshot_version)"
    "  = (excluded.version, $6, $7, $8, $9 <> 0, $10, excluded.version) RETURNING version),"
    " past AS (SELECT nullif(snapshot, $10) AS snapshot, old.version AS through"
    "  FROM old, made)," DROP_PAST "SELECT $2, version FROM made;"

    /* The same first four, then the version of the deletion, and the slot. */
    "PREPARE delete_map (text, int, bigint, bytea, bigint, int) AS"
    " WITH past AS (DELETE FROM maps WHERE name = $1 AND version = $3 AND stamp = $4"
    "  RETURNING snapshot, version AS through),"
    " raised AS (INSERT INTO floors SELECT $6, $5 FROM past" KEEP_HIGHER_FLOOR ")," DROP_PAST
    "SELECT $2, $5 FROM past;"

    /* A whole group's patches in one statement, which is several times faster than one each. */
    "PREPARE patch_maps (json) AS WITH advanced AS (UPDATE maps"
    "  SET version = given.version, stamp = given.stamp, hex_count = given.hex_count,"
    "   key_digest = given.key_digest, is_public = given.is_public <> 0"
    "  FROM json_to_recordset($1) AS given (index int, name text, old_version bigint,"
    "   old_stamp bytea, version bigint, stamp bytea, hex_count bigint, key_digest bytea,"
    "   is_public int, texts text[])"
    "  WHERE maps.name = ANY (ARRAY[given.name])"
    "  AND (maps.version = old_version AND maps.stamp = old_stamp) IS TRUE RETURNING given.*),"
    " added AS (INSERT INTO patches SELECT name, old_version + number, text"
    "  FROM advanced, unnest(texts) WITH ORDINALITY AS each (text, number))"
    " SELECT index, version FROM advanced;"

    /* The names, how far to move the position, and how many positions to keep. */
    "PREPARE announce (json, bigint, bigint) AS WITH added AS (INSERT INTO changes"
    "  SELECT latest + $2, pg_backend_pid(), ARRAY(SELECT json_array_elements_text($1))"
    "  FROM " LATEST " RETURNING position),"
    " dropped AS (DELETE FROM changes WHERE position"
    "  BETWEEN (SELECT position - $2 - $3 + 1 FROM added) AND (SELECT position - $3 FROM added))"
    " SELECT FROM added, pg_notify('hexmapd', position::text);";

static const char upkeep[] =
    "PREPARE add_snapshot (bytea, bytea) AS INSERT INTO snapshots VALUES ($1, $2)"
    " ON CONFLICT (digest) DO UPDATE SET bytes = $2;"

    "PREPARE collect_snapshot (bytea) AS DELETE FROM snapshots"
    " WHERE digest = $1 AND NOT EXISTS (SELECT FROM maps WHERE snapshot = $1);"

    /* The name, the key's digest, the new snapshot and its version, the last patch to forget. */
    "PREPARE rebase_map (text, bytea, bytea, bigint, bigint) AS"
    " WITH past AS (SELECT nullif(snapshot, $3) AS snapshot, $5 AS through FROM maps"
    "  WHERE name = $1 AND key_digest = $2 AND snapshot_version < $4 AND version >= $4)," DROP_PAST
    "UPDATE maps SET snapshot = $3, snapshot_version = $4 FROM past WHERE name = $1;"

    "PREPARE raise_floor (int, bigint) AS INSERT INTO floors VALUES ($1, $2)" KEEP_HIGHER_FLOOR ";"

    /* A row of maps, then the texts of the patches that end at its version. */
    "PREPARE import_map (text, bigint, bytea, bytea, bigint, int, bytea, bigint, json) AS"
    " WITH made AS (INSERT INTO maps VALUES ($1, $2, $3, $4, $5, $6 <> 0, $7, $8))"
    " INSERT INTO patches SELECT $1, $2 - count(*) OVER () + number, text"
    " FROM json_array_elements_text($9) WITH ORDINALITY AS each (text, number);";

static bool check_server(const pg_link *link, problem *error)
{
    if (PQserverVersion(link->connection) < OLDEST_SERVER)
        return pg_problem(error, "it is older than version 14; upgrade it");
    const char *encoding = PQparameterStatus(link->connection, "server_encoding");
    return (encoding && (strcmp(encoding, "UTF8") == 0 || strcmp(encoding, "SQL_ASCII") == 0)) ||
           pg_problem(error, "the database's encoding cannot hold every name; make one with "
                             "createdb --encoding UTF8 --template template0");
}

static bool run(pg_link *link, const char *sql, problem *error)
{
    pg_add(link, sql);
    return pg_run(link, NULL, NULL, error);
}

static bool check_format(pg_link *link, problem *error)
{
    int64_t version;
    pg_add(link, "SELECT version FROM format;");
    return pg_run_for_integer(link, &version, error) &&
           (format_is_readable(version, FORMAT_VERSION, error) ||
            problem_prefix(error, "the database"));
}

static bool prepare(pg_link *link, problem *error)
{
    pg_add(link, reads);
    pg_add(link, changes);
    pg_add(link, upkeep);
    return run(link, "LISTEN hexmapd;", error);
}

bool pg_open_session(pg_link *link, const char *url, bool may_create, problem *error)
{
    if (link->connection)
        return true;
    if (pg_connect(link, url, error) && check_server(link, error) && run(link, settings, error) &&
        (!may_create || run(link, schema, error)) && check_format(link, error) &&
        prepare(link, error))
        return true;
    pg_disconnect(link);
    return false;
}

void pg_add_turn(pg_link *link)
{
    if (!pg_is_in_transaction(link))
        pg_add(link, "BEGIN; SELECT FROM " WRITERS_LOCK ";");
}

void pg_add_snapshot(pg_link *link, const snapshot *content)
{
    PG_ADD_CALL(link, "add_snapshot", digest(&content->digest),
                blob(content->bytes, content->length));
}

void pg_write_patches(writer *json, const patch_list *patches)
{
    write_open(json, '[');
    for (size_t i = 0; i < patches->count; i++)
        write_string(json, patches->items[i]->text);
    write_close(json, ']');
}
