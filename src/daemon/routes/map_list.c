/* Lists the files' maps and the stored ones: all of them, or a page in the order of their names. */
#include "daemon/routes/map_list.h"

#include "daemon/routes/maps.h"
#include "daemon/service/access.h"

#include <stdio.h>

typedef struct summary {
    const char *name;
    int64_t version, hex_count;
    nanoseconds modified, ttl;
    bool is_stored, has_failed_reload;
} summary;

/* The maps of one kind that are in a range, in the order of their names. */
typedef struct summary_list {
    query_job *job;
    name_range range;
    writer items; /* holds an array of `summary` */
    size_t count, taken;
    bool has_failed;
} summary_list;

static bool read_limit(const char *text, size_t *limit, problem *error)
{
    json_node *number = parameter_value(text, error);
    if (!number)
        return false;
    field root = field_root(NULL, error);
    field given = field_child(&root, "limit", number);
    int64_t value;
    if (!read_integer(&given, 1, INT32_MAX, &value))
        return false;
    *limit = (size_t)value;
    return true;
}

static bool read_range(const parameters *given, name_range *range, problem *error)
{
    const char *prefix = NULL, *after = NULL, *limit = NULL;
    for (const text_parameter *each = given->texts; each < given->texts + given->count; each++) {
        const char **text;
        if (strcmp(each->name, "prefix") == 0)
            text = &prefix;
        else if (strcmp(each->name, "after") == 0)
            text = &after;
        else if (strcmp(each->name, "limit") == 0)
            text = &limit;
        else
            return problem_set(
                error, PROBLEM_UNKNOWN_PARAMETER, each->name,
                "%.100s: unknown parameter; the list takes prefix, after, limit and key",
                each->name);
        if (*text)
            return problem_set(error, PROBLEM_BAD_VALUE, each->name,
                               "%s: given twice; it takes one value", each->name);
        *text = each->value;
    }
    *range = (name_range){prefix ? prefix : "", after ? after : "", INT32_MAX};
    return !limit || read_limit(limit, &range->limit, error);
}

/* Copies the name. */
static bool add_summary(summary_list *list, summary added)
{
    const uint64_t work_of_a_map = 50;
    size_t size = strlen(added.name) + 1;
    char *copy = arena_allocate(list->job->memory, size, 1);
    if (!copy)
        return problem_out_of_memory(list->job->error);
    added.name = memcpy(copy, added.name, size);
    write_bytes(&list->items, &added, sizeof added);
    if (list->items.failed)
        return problem_out_of_memory(list->job->error);
    list->count++;
    return job_work(list->job, work_of_a_map);
}

static void add_file_map(void *context, const map_version *each)
{
    summary_list *list = context;
    if (list->has_failed || list->count == list->range.limit ||
        !name_is_in_range(each->name, &list->range))
        return;
    list->has_failed =
        !add_summary(list, (summary){.name = each->name,
                                     .version = each->version,
                                     .hex_count = (int64_t)hexmap_map_hex_count(each->map)});
}

/* Not part of the visit above, which holds the lock that this takes. */
static void mark_failed_reloads(summary_list *list, file_maps *files)
{
    summary *items = (summary *)list->items.data;
    for (size_t i = 0; i < list->count; i++)
        items[i].has_failed_reload = file_maps_has_failed(files, items[i].name);
}

static bool add_stored_map(void *list, const char *name, const map_head *head)
{
    return add_summary(list, (summary){name, head->version, head->hex_count, head->modified,
                                       head->ttl, .is_stored = true});
}

static const summary *first_left(const summary_list *list)
{
    return list->taken < list->count ? (const summary *)list->items.data + list->taken : NULL;
}

/* Merges the two lists by name. A file hides a stored map of its name. NULL at the end. */
static const summary *take_next(summary_list *files, summary_list *stored)
{
    const summary *file = first_left(files), *map = first_left(stored);
    if (!file && !map)
        return NULL;
    int order = file ? -1 : 1;
    if (file && map)
        order = strcmp(file->name, map->name);
    files->taken += order <= 0;
    stored->taken += order >= 0;
    return order <= 0 ? file : map;
}

/* As RFC 3339 has it, to the millisecond. 0 is null. */
static void write_time(writer *out, const char *key, nanoseconds since_1970)
{
    write_key(out, key);
    struct tm utc;
    if (since_1970 <= 0 || !gmtime_r(&(time_t){since_1970 / SECOND}, &utc)) {
        write_null(out);
        return;
    }
    char text[64];
    size_t length = strftime(text, sizeof text, "%FT%T", &utc);
    snprintf(text + length, sizeof text - length, ".%03dZ",
             (int)(since_1970 % SECOND / MILLISECOND));
    write_string(out, text);
}

static void write_summary(writer *out, const summary *map, bool shows_times)
{
    write_open(out, '{');
    write_map_summary(out, map->name, map->version, (size_t)map->hex_count);
    if (map->has_failed_reload) {
        write_key(out, "reload_failed");
        write_boolean(out, true);
    }
    if (map->is_stored && shows_times) {
        write_time(out, "modified", map->modified);
        write_time(out, "expires", map->ttl > 0 ? map->modified + map->ttl : 0);
    }
    write_close(out, '}');
}

/* The files' maps come first. */
static void write_whole_list(writer *out, summary_list *files, summary_list *stored,
                             bool shows_times)
{
    write_open(out, '[');
    for (size_t i = 0; i < files->count; i++)
        write_summary(out, (const summary *)files->items.data + i, shows_times);
    for (const summary *map; (map = take_next(files, stored));)
        if (map->is_stored)
            write_summary(out, map, shows_times);
    write_close(out, ']');
}

static void write_page(writer *out, summary_list *files, summary_list *stored, size_t limit,
                       bool shows_times)
{
    const summary *last = NULL;
    write_open(out, '[');
    for (size_t i = 0; i < limit && (last = take_next(files, stored)); i++)
        write_summary(out, last, shows_times);
    write_close(out, ']');
    write_key(out, "next");
    if (last && take_next(files, stored))
        write_string(out, last->name);
    else
        write_null(out);
}

bool answer_maps(api_request *request, query_job *job, const parameters *given)
{
    service *shared = request_service(request);
    name_range range = {0};
    if (!read_range(given, &range, job->error) ||
        (shared->store && !live_check_fresh(shared->store, job->error)))
        return false;
    live_credentials credentials =
        shared->store ? access_credentials(request) : (live_credentials){0};
    request->http.is_private = credentials.has_key;

    /* One more than the page holds tells whether another page follows. */
    size_t limit = range.limit++;
    summary_list files = {.job = job, .range = range, .items.quota = job->memory->quota};
    summary_list stored = files;
    file_maps_each(shared->files, add_file_map, &files);
    bool ok = !files.has_failed && (!shared->store || live_list(shared->store, &credentials, range,
                                                                add_stored_map, &stored));
    if (ok) {
        mark_failed_reloads(&files, shared->files);
        write_open(job->out, '{');
        write_key(job->out, "maps");
        if (given->count == 0)
            write_whole_list(job->out, &files, &stored, credentials.has_token);
        else
            write_page(job->out, &files, &stored, limit, credentials.has_token);
        write_close(job->out, '}');
    }
    writer_free(&files.items);
    writer_free(&stored.items);
    return ok;
}
