/* Building the one message that holds a whole transaction. */
#include "store/postgres/commit.h"

#include "json/write.h"
#include <stdlib.h>

static bool is_first_with_its_snapshot(const map_change *changes, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (changes[i].kind == CHANGE_PUT &&
            same_digest(changes[i].content->digest, changes[index].content->digest))
            return false;
    return true;
}

/*
 * Asking first spares a fork from sending its map. If the snapshot is collected in between, the put
 * counts as a conflict, and its next try sends it.
 */
static bool choose_uploads(pg_link *link, const map_change *changes, size_t count, bool *uploads,
                           problem *error)
{
    for (size_t i = 0; i < count; i++) {
        if (changes[i].kind != CHANGE_PUT || !is_first_with_its_snapshot(changes, i))
            continue;
        int64_t copies;
        PG_ADD_CALL(link, "has_snapshot", digest(&changes[i].content->digest));
        if (!pg_run_for_integer(link, &copies, error))
            return false;
        uploads[i] = copies == 0;
    }
    return true;
}

static void add_put(pg_link *link, const map_change *change, size_t index)
{
    PG_ADD_CALL(link, "put_map", text(change->name), integer((int64_t)index),
                integer(change->expected.version), digest(&change->expected.stamp),
                HEAD_VALUES(&change->head), digest(&change->content->digest),
                integer(floor_slot(change->name)));
}

static void add_delete(pg_link *link, const map_change *change, size_t index)
{
    PG_ADD_CALL(link, "delete_map", text(change->name), integer((int64_t)index),
                integer(change->expected.version), digest(&change->expected.stamp),
                integer(change->head.version), integer(floor_slot(change->name)),
                integer(change->expected.modified));
}

static void write_patch_change(writer *json, const map_change *change, size_t index)
{
    write_open(json, '{');
    write_key(json, "index");
    write_integer(json, (int64_t)index);
    write_key(json, "name");
    write_string(json, change->name);
    write_key(json, "version");
    write_integer(json, change->head.version);
    write_key(json, "hex_count");
    write_integer(json, change->head.hex_count);
    write_key(json, "stamp");
    pg_write_digest(json, &change->head.stamp);
    write_key(json, "key_digest");
    pg_write_digest(json, &change->head.key_digest);
    write_key(json, "is_public");
    write_integer(json, change->head.is_public);
    write_key(json, "modified");
    write_integer(json, change->head.modified);
    write_key(json, "ttl");
    write_integer(json, change->head.ttl);
    write_key(json, "old_version");
    write_integer(json, change->expected.version);
    write_key(json, "old_stamp");
    pg_write_digest(json, &change->expected.stamp);
    pg_write_patches(json, &change->patches);
    write_close(json, '}');
}

static void add_changes(pg_link *link, const map_change *changes, size_t count)
{
    writer patched = {0}, names = {0};
    write_open(&patched, '[');
    write_open(&names, '[');
    for (size_t i = 0; i < count; i++) {
        write_string(&names, changes[i].name);
        if (changes[i].kind == CHANGE_PUT)
            add_put(link, &changes[i], i);
        else if (changes[i].kind == CHANGE_DELETE)
            add_delete(link, &changes[i], i);
        else
            write_patch_change(&patched, &changes[i], i);
    }
    write_close(&patched, ']');
    write_close(&names, ']');
    value patched_json = pg_json(link, &patched), names_json = pg_json(link, &names);
    PG_ADD_CALL(link, "patch_maps", patched_json);
    PG_ADD_CALL(link, "announce", names_json, integer(1), integer(PG_KEPT_CHANGES));
    writer_free(&patched);
    writer_free(&names);
}

static void add_transaction(pg_link *link, const map_change *changes, size_t count,
                            const bool *uploads)
{
    pg_add_writers_lock(link);
    for (size_t i = 0; i < count; i++)
        if (uploads[i])
            pg_add_snapshot(link, changes[i].content);
    add_changes(link, changes, count);
    /* An upload is left over if its put met a conflict. */
    for (size_t i = 0; i < count; i++)
        if (uploads[i])
            PG_ADD_CALL(link, "collect_snapshot", digest(&changes[i].content->digest));
    pg_add(link, "COMMIT;");
}

typedef struct change_list {
    map_change *items;
    size_t count;
} change_list;

static bool mark_as_made(void *context, pg_row row)
{
    const change_list *changes = context;
    size_t index = (size_t)pg_integer(row, 0);
    if (index >= changes->count)
        return false;
    changes->items[index].conflicted = false;
    changes->items[index].head.version = pg_integer(row, 1);
    return true;
}

bool pg_commit(pg_link *link, map_change *changes, size_t count, problem *error)
{
    bool *uploads = calloc(count, sizeof *uploads);
    if (!uploads)
        return problem_out_of_memory(error);
    bool ok = choose_uploads(link, changes, count, uploads, error);
    if (ok) {
        add_transaction(link, changes, count, uploads);
        for (size_t i = 0; i < count; i++)
            changes[i].conflicted = true;
        ok = pg_run(link, mark_as_made, &(change_list){changes, count}, error);
    }
    free(uploads);
    return ok;
}

bool pg_compact(pg_link *link, const compaction *wanted, problem *error)
{
    value content = digest(&wanted->content->digest);
    pg_add_writers_lock(link);
    pg_add_snapshot(link, wanted->content);
    PG_ADD_CALL(link, "rebase_map", text(wanted->name), digest(&wanted->key_digest), content,
                integer(wanted->version), integer(wanted->forget_through));
    PG_ADD_CALL(link, "collect_snapshot", content);
    pg_add(link, "COMMIT;");
    return pg_run(link, NULL, NULL, error);
}
