/* Copying another back end's state into PostgreSQL, just as it is stored. */
#include "store/postgres/postgres.h"
#include "store/postgres/schema.h"

#include "json/write.h"
#include <stdlib.h>

enum {
    SCRIPT_BYTES = 256 * 1024
};

static bool send_if_long(pg_link *link, problem *error)
{
    return link->script.length < SCRIPT_BYTES || pg_run(link, NULL, NULL, error);
}

static bool begin(pg_link *link, problem *error)
{
    int64_t map_count;
    pg_add_writers_lock(link);
    pg_add(link, "SET LOCAL idle_in_transaction_session_timeout = '60s';"
                 "SELECT count(*) FROM maps;");
    if (!pg_run_for_integer(link, &map_count, error))
        return false;
    return map_count == 0 ||
           problem_set(error, PROBLEM_BAD_VALUE, "state",
                       "the database holds maps already, so nothing was copied; give one that "
                       "has none");
}

static bool copy_floors(pg_link *link, backend *source, problem *error)
{
    int64_t floors[FLOOR_SLOTS] = {0};
    if (!source->read_floors(source, floors, error))
        return false;
    for (int slot = 0; slot < FLOOR_SLOTS; slot++)
        if (floors[slot] > 0)
            PG_ADD_CALL(link, "raise_floor", integer(slot), integer(floors[slot]));
    return true;
}

static void add_map(pg_link *link, const char *name, const stored_map *map)
{
    writer patches = {0};
    write_open(&patches, '{');
    pg_write_patches(&patches, &map->patches);
    write_close(&patches, '}');
    value patches_json = pg_json(link, &patches);
    PG_ADD_CALL(link, "import_map", text(name), HEAD_VALUES(&map->head),
                digest(&map->snapshot_digest), integer(map->snapshot_version), patches_json,
                integer(map->is_damaged));
    writer_free(&patches);
}

static bool gather_name(void *names, const char *name, const map_head *head)
{
    (void)head;
    write_bytes(names, name, strlen(name) + 1);
    return !((writer *)names)->failed;
}

static bool copy_maps(pg_link *link, backend *source, size_t *count, problem *error)
{
    writer names = {0};
    bool ok = source->list(source, &(bool){true}, gather_name, &names, error);
    for (size_t at = 0; ok && at < names.length; at += strlen(names.data + at) + 1) {
        stored_map map = {0};
        ok = source->load(source, names.data + at, 0, &map, error);
        if (ok)
            add_map(link, names.data + at, &map);
        patch_list_free(&map.patches);
        ok = ok && send_if_long(link, error);
        ++*count;
    }
    writer_free(&names);
    return ok;
}

static bool gather_digest(void *digests, pg_row row)
{
    digest128 found = pg_digest(row, 0);
    write_bytes(digests, &found, sizeof found);
    return !((writer *)digests)->failed;
}

/* A map whose snapshot is missing stays damaged, and does not hold the others back. */
static bool copy_snapshots(pg_link *link, backend *source, problem *error)
{
    writer digests = {0};
    pg_add(link, "SELECT DISTINCT snapshot FROM maps;");
    bool ok = pg_run(link, gather_digest, &digests, error);
    for (size_t at = 0; ok && at < digests.length; at += sizeof(digest128)) {
        snapshot content = {0};
        memcpy(&content.digest, digests.data + at, sizeof content.digest);
        ok = source->read_snapshot(source, &content, error);
        if (ok && content.bytes)
            pg_add_snapshot(link, &content);
        free(content.bytes);
        ok = ok && send_if_long(link, error);
    }
    writer_free(&digests);
    return ok;
}

/* Skipping ahead in `changes` makes any running replica read every head. */
static bool finish(pg_link *link, problem *error)
{
    PG_ADD_CALL(link, "announce", text("[]"), integer(PG_KEPT_CHANGES + 1),
                integer(PG_KEPT_CHANGES));
    pg_add(link, "COMMIT;");
    return pg_run(link, NULL, NULL, error);
}

bool postgres_import(const char *url, backend *source, size_t *map_count, problem *error)
{
    pg_link link = {0};
    *map_count = 0;
    bool ok = pg_open_session(&link, url, true, error) && begin(&link, error) &&
              copy_floors(&link, source, error) && copy_maps(&link, source, map_count, error) &&
              copy_snapshots(&link, source, error) && finish(&link, error);
    pg_disconnect(&link);
    return ok;
}
