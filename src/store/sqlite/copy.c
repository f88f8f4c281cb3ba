/*
 * A scan ends at the first damaged page. So each table is read from both ends, and then through its
 * index for whatever lies between.
 */
#include "store/sqlite/copy.h"

#include <stdlib.h>

typedef struct copying {
    tables *from, *to;
    bool has_met_damage;
} copying;

/* Gives whether the last read met damage, and lets reading go on. */
static bool clear_damage(copying *job)
{
    if (job->from->failure != SQLITE_CORRUPT)
        return false;
    job->from->failure = SQLITE_OK;
    job->has_met_damage = true;
    return true;
}

typedef void row_copier(copying *job, sqlite3_stmt *row);

/* False if damage cut the scan short. */
static bool scan(copying *job, tables *db, statement_id listing, row_copier *copy)
{
    sqlite3_stmt *row = tables_start(db, listing, NULL);
    while (job->to->failure == SQLITE_OK && tables_next_row(db, row))
        copy(job, row);
    sqlite3_reset(row);
    return !clear_damage(job);
}

static bool lacks_map(copying *job, const char *name)
{
    return name && find_map_row(job->to, name).map.head.version == 0;
}

static void copy_map(copying *job, const char *name, map_row row)
{
    read_patch_rows(job->from, name, &row, 0);
    clear_damage(job);
    job->has_met_damage |= row.map.is_damaged;
    patch_list *patches = &row.map.patches;
    row.last_patch = add_patch_rows(job->to, name, 0, patches->items, patches->count);
    put_map_row(job->to, name, &row);
    patch_list_free(patches);
}

static void copy_listed_map(copying *job, sqlite3_stmt *row)
{
    const char *name = column_name(row, LISTED_NAME);
    job->has_met_damage |= !name;
    if (lacks_map(job, name))
        copy_map(job, name, read_map_row(job->from, row, name));
}

/* A map of which only the name is left stays as a damaged one, so that its loss is seen. */
static void copy_named_map(copying *job, sqlite3_stmt *row)
{
    const char *name = column_name(row, 0);
    if (!lacks_map(job, name))
        return;
    map_row found = find_map_row(job->from, name);
    if (clear_damage(job) || found.map.head.version == 0)
        found = (map_row){.map = {.head.version = 1, .is_damaged = true}};
    copy_map(job, name, found);
}

static void copy_listed_snapshot(copying *job, sqlite3_stmt *row)
{
    snapshot content = {.digest = column_digest(row, 0),
                        .bytes = (char *)sqlite3_column_blob(row, 1)};
    content.length = (size_t)sqlite3_column_bytes(row, 1);
    if (content.bytes)
        add_snapshot_row(job->to, &content);
}

static void copy_missing_snapshot(copying *job, sqlite3_stmt *row)
{
    snapshot content = {.digest = column_digest(row, 0)};
    read_snapshot_row(job->from, &content);
    clear_damage(job);
    if (content.bytes)
        add_snapshot_row(job->to, &content);
    else
        job->has_met_damage = true;
    free(content.bytes);
}

static void copy_listed_floor(copying *job, sqlite3_stmt *row)
{
    int64_t slot = sqlite3_column_int64(row, 0), version = sqlite3_column_int64(row, 1);
    tables_run(job->to, RAISE_FLOOR, (value[]){integer(slot), integer(version)});
}

static void copy_floors_one_by_one(copying *job)
{
    for (int slot = 0; slot < FLOOR_SLOTS; slot++) {
        int64_t version = find_floor(job->from, slot);
        if (!clear_damage(job) && version > 0)
            tables_run(job->to, RAISE_FLOOR, (value[]){integer(slot), integer(version)});
    }
}

bool tables_copy(tables *from, tables *to)
{
    copying job = {.from = from, .to = to};
    if (!scan(&job, from, LIST_MAPS, copy_listed_map))
        scan(&job, from, LIST_MAPS_BACKWARDS, copy_listed_map);
    scan(&job, from, LIST_NAMES, copy_named_map);
    if (!scan(&job, from, LIST_SNAPSHOTS, copy_listed_snapshot))
        scan(&job, from, LIST_SNAPSHOTS_BACKWARDS, copy_listed_snapshot);
    scan(&job, to, LIST_MISSING_SNAPSHOTS, copy_missing_snapshot);
    tables_run(to, COLLECT_ALL_SNAPSHOTS, NULL);
    if (!scan(&job, from, LIST_FLOORS, copy_listed_floor))
        copy_floors_one_by_one(&job);
    return job.has_met_damage;
}
