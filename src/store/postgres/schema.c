/* The SQL that a session prepares, and the steps that open one. */
#include "store/postgres/schema.h"

#include "store/postgres/problem.h"
#include "store/postgres/tables.h"
#include "json/write.h"

enum {
    OLDEST_SERVER = 140000
};

static const char settings[] =
    "SET search_path = hexmapd;"
    "SET bytea_output = hex;"
    /* Only remote_apply promises more than on. */
    "SELECT set_config('synchronous_commit', 'on', false)"
    " WHERE current_setting('synchronous_commit') <> 'remote_apply';"
    /* A statement must see what was committed while it waited for the lock. */
    "SET default_transaction_isolation = 'read committed';"
    /* A replica that is cut off while it has the lock loses it before others time out. */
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

/* Every patch, as a value of `past.through`. */
#define ALL_PATCHES "9223372036854775807"

/* For a put or a delete. The caller cannot know what a damaged head holds, so any will do. */
#define IS_DAMAGED "checksum <> head_checksum(name, " HEAD_COLUMNS ")"
#define IS_EXPECTED "(version = $3 AND stamp = $4 OR $3 > 0 AND " IS_DAMAGED ")"

/* Of the parameters that HEAD_VALUES gives. */
#define HEAD_TYPES "bigint, bytea, bytea, bigint, int, bigint, bigint"

#define MAP_COLUMNS HEAD_COLUMNS ", snapshot, snapshot_version, checksum, snapshot_checksum"

/* Two replicas may renew one version at once, and the later time must stand. */
#define LATER_MODIFIED "greatest(maps.modified, given.modified)"

#define KEEP_HIGHER_FLOOR                                                                          \
    " ON CONFLICT (slot) DO UPDATE SET version = greatest(floors.version, excluded.version)"

/*
 * Both listings give at least one row, for the position. Here and below, joins use "= ANY" and
 * "IS TRUE" so that the planner has one way to go: a probe of the index for each row.
 */
static const char reads[] =
    "PREPARE list_maps AS SELECT " HEAD_COLUMNS ", checksum, name, latest"
    " FROM " LATEST " LEFT JOIN maps ON true;"

    "PREPARE list_changes (bigint) AS SELECT " HEAD_COLUMNS ", checksum, changed.name, latest"
    " FROM " LATEST " LEFT JOIN (SELECT DISTINCT unnest(names) AS name FROM changes"
    "  WHERE position > $1 AND writer <> pg_backend_pid()) AS changed ON true"
    " LEFT JOIN maps ON maps.name = ANY (ARRAY[changed.name]);"

    "PREPARE load_map (text, bigint) AS"
    " SELECT " HEAD_COLUMNS ", checksum, snapshot, snapshot_version, snapshot_checksum, later.*"
    " FROM maps LEFT JOIN (SELECT version AS made, stamp_before, text, checksum AS patch_checksum"
    "  FROM patches WHERE map = $1 AND version > $2) AS later ON true"
    " WHERE name = $1 ORDER BY made DESC;"

    "PREPARE find_snapshot (bytea) AS SELECT bytes FROM snapshots WHERE digest = $1;"

    /* A damaged snapshot does not count, so that a new upload repairs it. */
    "PREPARE has_snapshot (bytea) AS"
    " SELECT count(*) FROM snapshots WHERE digest = $1 AND substr(sha256(bytes), 1, 16) = $1;";

/* Those that change a head give a row if it was as expected: the change's index, and a version. */
static const char changes[] =
    /* The name, the index, the expected version and stamp, the head, its snapshot, the slot. */
    "PREPARE put_map (text, int, bigint, bytea, " HEAD_TYPES ", bytea, int) AS"
    " WITH old AS (SELECT * FROM maps WHERE name = $1),"
    " next AS (SELECT greatest($5, (SELECT version + 1 FROM floors WHERE slot = $13 AND $3 = 0))"
    "  AS version),"
    " made AS (INSERT INTO maps (name, " MAP_COLUMNS ")"
    "  SELECT $1, version, $6, $7, $8, $9 <> 0, $10, $11, $12, version,"
    "   head_checksum($1, version, $6, $7, $8, $9 <> 0, $10, $11),"
    "   snapshot_checksum($1, version, $12)"
    "  FROM next WHERE coalesce((SELECT " IS_EXPECTED " FROM old), $3 = 0)"
    "  AND EXISTS (SELECT FROM snapshots WHERE digest = $12)"
    "  ON CONFLICT (name) DO UPDATE SET (" MAP_COLUMNS ")"
    "  = (excluded.version, $6, $7, $8, $9 <> 0, $10, $11, $12,"
    "   excluded.version, excluded.checksum, excluded.snapshot_checksum) RETURNING version),"
    " past AS (SELECT nullif(snapshot, $12) AS snapshot, " ALL_PATCHES " AS through"
    "  FROM old, made)," DROP_PAST "SELECT $2, version FROM made;"

    /* The same first four, then the version of the deletion, the slot, the expected `modified`. */
    "PREPARE delete_map (text, int, bigint, bytea, bigint, int, bigint) AS"
    " WITH past AS (DELETE FROM maps WHERE name = $1 AND " IS_EXPECTED
    "  AND (modified = $7 OR " IS_DAMAGED ")"
    "  RETURNING snapshot, " ALL_PATCHES " AS through),"
    " raised AS (INSERT INTO floors SELECT $6, $5 FROM past" KEEP_HIGHER_FLOOR ")," DROP_PAST
    "SELECT $2, $5 FROM past;"

    /* A whole group's patches in one statement, which is several times faster than one each. */
    "PREPARE patch_maps (json) AS WITH advanced AS (UPDATE maps"
    "  SET version = given.version, stamp = given.stamp, hex_count = given.hex_count,"
    "   key_digest = given.key_digest, is_public = given.is_public <> 0,"
    "   modified = " LATER_MODIFIED ", ttl = given.ttl,"
    "   checksum = head_checksum(given.name, given.version, given.stamp, given.key_digest,"
    "    given.hex_count, given.is_public <> 0, " LATER_MODIFIED ", given.ttl)"
    "  FROM json_to_recordset($1) AS given (index int, name text, old_version bigint,"
    "   old_stamp bytea, version bigint, stamp bytea, hex_count bigint, key_digest bytea,"
    "   is_public int, modified bigint, ttl bigint, stamps bytea[], texts text[])"
    "  WHERE maps.name = ANY (ARRAY[given.name])"
    "  AND (maps.version = old_version AND maps.stamp = old_stamp) IS TRUE RETURNING given.*),"
    " added AS (INSERT INTO patches SELECT name, old_version + number, text, stamp_before,"
    "   patch_checksum(name, old_version + number, stamp_before, text)"
    "  FROM advanced, unnest(stamps, texts) WITH ORDINALITY AS each (stamp_before, text, number)"
    /* Only a damaged row can be in the way, and it must not fail the whole group. */
    "  ON CONFLICT (map, version) DO UPDATE SET (text, stamp_before, checksum)"
    "  = (excluded.text, excluded.stamp_before, excluded.checksum))"
    " SELECT index, version FROM advanced;"

    /* The names, how far to move the position, and how many positions to keep. */
    "PREPARE announce (json, bigint, bigint) AS WITH added AS (INSERT INTO changes"
    "  SELECT latest + $2, pg_backend_pid(), ARRAY(SELECT json_array_elements_text($1))"
    "  FROM " LATEST " RETURNING position),"
    " dropped AS (DELETE FROM changes WHERE position"
    "  BETWEEN (SELECT position - $2 - $3 + 1 FROM added) AND (SELECT position - $3 FROM added))"
    " SELECT FROM added, pg_notify('hexmapd', position::text);";

static const char upkeep[] =
    "PREPARE add_snapshot (bytea, bytea) AS INSERT INTO snapshots VALUES ($1, $2, 2)"
    " ON CONFLICT (digest) DO UPDATE SET bytes = $2;"

    "PREPARE collect_snapshot (bytea) AS DELETE FROM snapshots"
    " WHERE digest = $1 AND NOT EXISTS (SELECT FROM maps WHERE snapshot = $1);"

    /* The name, the key's digest, the new snapshot and its version, the last patch to forget. */
    "PREPARE rebase_map (text, bytea, bytea, bigint, bigint) AS"
    " WITH past AS (SELECT nullif(snapshot, $3) AS snapshot, $5 AS through FROM maps"
    "  WHERE name = $1 AND key_digest = $2 AND snapshot_version < $4 AND version >= $4)," DROP_PAST
    "UPDATE maps SET snapshot = $3, snapshot_version = $4,"
    " snapshot_checksum = snapshot_checksum($1, $4, $3) FROM past WHERE name = $1;"

    "PREPARE raise_floor (int, bigint) AS INSERT INTO floors VALUES ($1, $2)" KEEP_HIGHER_FLOOR ";"

    /* A row of maps, the patches that end at its version, and whether it is to stay damaged. */
    "PREPARE import_map (text, " HEAD_TYPES ", bytea, bigint, json, int) AS"
    " WITH made AS (INSERT INTO maps (name, " MAP_COLUMNS ")"
    "  VALUES ($1, $2, $3, $4, $5, $6 <> 0, $7, $8, $9, $10,"
    "  head_checksum($1, $2, $3, $4, $5, $6 <> 0, $7, $8),"
    "  CASE $12 WHEN 0 THEN snapshot_checksum($1, $10, $9) ELSE '' END)),"
    " given AS (SELECT $2 - cardinality(texts) + number AS version, stamp_before, text"
    "  FROM json_to_record($11) AS lists (stamps bytea[], texts text[]),"
    "  unnest(stamps, texts) WITH ORDINALITY AS each (stamp_before, text, number))"
    " INSERT INTO patches SELECT $1, version, text, stamp_before,"
    "  patch_checksum($1, version, stamp_before, text) FROM given;";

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
    if (pg_connect(link, url, error) && check_server(link, error) &&
        (!may_create || pg_check_own_session(link, url, error)) && run(link, settings, error) &&
        pg_check_tables(link, may_create, error) && prepare(link, error))
        return true;
    pg_disconnect(link);
    return false;
}

void pg_add_writers_lock(pg_link *link)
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
    write_key(json, "stamps");
    write_open(json, '[');
    for (size_t i = 0; i < patches->count; i++)
        pg_write_digest(json, &patches->items[i]->before);
    write_close(json, ']');
    write_key(json, "texts");
    write_open(json, '[');
    for (size_t i = 0; i < patches->count; i++)
        write_string(json, patches->items[i]->text);
    write_close(json, ']');
}
