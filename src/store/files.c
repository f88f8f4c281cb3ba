/* Loading the map files, and keeping their maps in a search tree by name. */
#include "store/files.h"

#include "format/document/document.h"
#include "generate/generate.h"

#include <malloc.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <unistd.h>

static const char demo_source[] = "the built-in demo";

/* A name that has had a map. It outlives the map, so that its version never goes back. */
typedef struct file_entry {
    char *name;
    map_version *current;
    int64_t version;
    char *source;      /* the path that last claimed the name */
    bool is_claimed;   /* by the load under way */
    bool is_loaded;    /* by the load under way */
    bool is_companion; /* of the demo, and no map of the user's has had the name */
    bool is_optional;  /* its source is, as map_files describes that */
    atomic_bool has_failed;
} file_entry;

struct file_maps {
    const char *const *paths;
    size_t path_count;
    bool with_demo;
    pthread_rwlock_t lock; /* the loading thread needs it only to write */
    name_test is_taken;    /* the latest that file_maps_give_way was given */
    void *entries;         /* a tsearch tree */
};

static int compare_entries(const void *a, const void *b)
{
    return strcmp(((const file_entry *)a)->name, ((const file_entry *)b)->name);
}

static void free_entry(void *freed)
{
    file_entry *place = freed;
    map_version_release(place->current);
    free(place->source);
    free(place->name);
    free(place);
}

file_maps *file_maps_new(const char *const *paths, size_t count, bool with_demo)
{
    file_maps *maps = malloc(sizeof *maps);
    if (maps)
        *maps = (file_maps){paths, count, with_demo, .lock = PTHREAD_RWLOCK_INITIALIZER};
    return maps;
}

void file_maps_free(file_maps *maps)
{
    if (maps)
        tdestroy(maps->entries, free_entry);
    free(maps);
}

static file_entry *find_entry(file_maps *maps, const char *name)
{
    file_entry wanted = {.name = (char *)name};
    file_entry **found = tfind(&wanted, &maps->entries, compare_entries);
    return found ? *found : NULL;
}

map_version *file_maps_find(file_maps *maps, const char *name)
{
    pthread_rwlock_rdlock(&maps->lock);
    file_entry *place = find_entry(maps, name);
    map_version *found = place && place->current ? map_version_retain(place->current) : NULL;
    pthread_rwlock_unlock(&maps->lock);
    return found;
}

bool file_maps_has_failed(file_maps *maps, const char *name)
{
    pthread_rwlock_rdlock(&maps->lock);
    file_entry *place = find_entry(maps, name);
    bool has_failed = place && place->has_failed;
    pthread_rwlock_unlock(&maps->lock);
    return has_failed;
}

static bool is_in_order(VISIT when)
{
    return when == postorder || when == leaf;
}

typedef struct visitor {
    void (*visit)(void *context, const map_version *each);
    void *context;
} visitor;

static void visit_entry(const void *node, VISIT when, void *context)
{
    const file_entry *place = *(file_entry *const *)node;
    const visitor *caller = context;
    if (is_in_order(when) && place->current)
        caller->visit(caller->context, place->current);
}

void file_maps_each(file_maps *maps, void (*visit)(void *context, const map_version *each),
                    void *context)
{
    pthread_rwlock_rdlock(&maps->lock);
    twalk_r(maps->entries, visit_entry, &(visitor){visit, context});
    pthread_rwlock_unlock(&maps->lock);
}

typedef struct source_search {
    const char *path;
    bool is_found;
} source_search;

static void match_source(const void *node, VISIT when, void *context)
{
    const file_entry *place = *(file_entry *const *)node;
    source_search *search = context;
    if (!is_in_order(when) || !place->current || !place->source ||
        !starts_with(place->source, search->path))
        return;
    const char *rest = place->source + strlen(search->path);
    search->is_found |= *rest == '\0' || rest + (*rest == '/') == basename(place->source);
}

bool file_maps_has_any_from(file_maps *maps, const char *path)
{
    source_search search = {path, false};
    twalk_r(maps->entries, match_source, &search);
    return search.is_found;
}

static file_entry *add_entry(file_maps *maps, const char *name)
{
    file_entry *place = calloc(1, sizeof *place);
    if (!place)
        return NULL;
    place->name = strdup(name);
    pthread_rwlock_wrlock(&maps->lock);
    bool added = place->name && tsearch(place, &maps->entries, compare_entries);
    pthread_rwlock_unlock(&maps->lock);
    if (added)
        return place;
    free_entry(place);
    return NULL;
}

/* NULL if the name is not valid, or another source has it. */
static file_entry *claim_entry(file_maps *maps, const char *name, const char *source,
                               problem *error)
{
    if (!map_name_check(name, error)) {
        problem_prefix(error, source);
        return NULL;
    }
    file_entry *place = find_entry(maps, name);
    if (!place && !(place = add_entry(maps, name))) {
        problem_out_of_memory(error);
        return NULL;
    }
    if (place->is_claimed) {
        problem_set(error, PROBLEM_BAD_MAP, NULL,
                    "%s and %s would both be the map \"%s\"; rename or leave out one of them",
                    place->source, source, name);
        return NULL;
    }
    place->is_claimed = true;
    place->is_companion = place->is_optional = false;
    free(place->source);
    place->source = strdup(source);
    if (!place->source)
        problem_out_of_memory(error);
    return place->source ? place : NULL;
}

static void replace_version(file_maps *maps, file_entry *place, map_version *fresh)
{
    map_version *old = place->current;
    pthread_rwlock_wrlock(&maps->lock);
    place->current = fresh;
    pthread_rwlock_unlock(&maps->lock);
    map_version_release(old);
}

/* The export depends only on the content, however it was written and in however many files. */
static bool stamp_content(const hexmap_map *map, digest128 *stamp)
{
    writer text = {0};
    document_write(&text, map, false);
    bool written = !text.failed;
    if (written)
        *stamp = digest_of(text.data, text.length);
    writer_free(&text);
    return written;
}

/* One pass over the paths. */
typedef struct loading {
    file_maps *maps;
    const file_reporter *reporter;
    bool has_seen_all; /* false if a path could not be listed, or memory ran out */
    size_t failures;
    problem error;
} loading;

static bool publish(loading *pass, file_entry *place, hexmap_map *map)
{
    digest128 stamp;
    if (!stamp_content(map, &stamp))
        return problem_out_of_memory(&pass->error);
    if (!place->current || !same_digest(place->current->stamp, stamp)) {
        map_version *fresh = map_version_new(place->name, map, place->version + 1, stamp);
        if (!fresh)
            return problem_out_of_memory(&pass->error);
        place->version++;
        replace_version(pass->maps, place, fresh);
        pass->reporter->loaded(fresh, place->source);
    }
    place->is_loaded = true;
    return true;
}

static bool load_built_in(loading *pass, built_in_map source, bool is_companion)
{
    file_entry *place = claim_entry(pass->maps, source.name, demo_source, &pass->error);
    if (!place)
        return false;
    place->is_companion = is_companion;
    place->is_loaded = true;
    if (place->current)
        return true;
    hexmap_map *map = source.make();
    bool published = map ? publish(pass, place, map) : problem_out_of_memory(&pass->error);
    hexmap_map_release(map);
    return published;
}

/* A companion leaves its name to any map of the user's. */
static bool load_companion(loading *pass, built_in_map source)
{
    const file_entry *place = find_entry(pass->maps, source.name);
    return (place && !place->is_companion) || load_built_in(pass, source, true);
}

static void say_skipped(note_sink notes, problem *why)
{
    problem_prefix(why, "skipped");
    if (notes.say)
        notes.say(notes.context, why->detail);
}

static bool check_not_taken(const file_maps *maps, const char *name, const char *path, problem *why)
{
    return !maps->is_taken.holds || !maps->is_taken.holds(maps->is_taken.context, name) ||
           problem_set(why, PROBLEM_BAD_MAP, NULL,
                       "%s: a stored map has the same name; rename the file to serve both", path);
}

typedef struct giving_way {
    file_maps *maps;
    note_sink notes;
} giving_way;

static void give_way(const void *node, VISIT when, void *context)
{
    file_entry *place = *(file_entry *const *)node;
    const giving_way *pass = context;
    problem why;
    if (!is_in_order(when) || !place->current || !(place->is_companion || place->is_optional) ||
        check_not_taken(pass->maps, place->name, place->source, &why))
        return;
    if (place->is_optional)
        say_skipped(pass->notes, &why);
    place->is_companion = false;
    replace_version(pass->maps, place, NULL);
}

void file_maps_give_way(file_maps *maps, name_test is_taken, note_sink notes)
{
    maps->is_taken = is_taken;
    twalk_r(maps->entries, give_way, &(giving_way){maps, notes});
}

/* The caller frees it. NULL when out of memory. */
static char *map_name_of(const char *path)
{
    text_span stem = stem_of(path);
    return strndup(stem.start, stem.length);
}

static bool load_file(loading *pass, const char *path)
{
    char *name = map_name_of(path);
    if (!name)
        return problem_out_of_memory(&pass->error);
    file_entry *place = claim_entry(pass->maps, name, path, &pass->error);
    free(name);
    hexmap_map *map = place ? map_file_load(path, pass->reporter->notes, &pass->error) : NULL;
    bool published = map && publish(pass, place, map);
    hexmap_map_release(map);
    return published;
}

/* NULL if the file is faulty or cannot have the name. */
static hexmap_map *load_if_name_is_free(loading *pass, const char *name, const char *path)
{
    const file_entry *namesake = find_entry(pass->maps, name);
    problem *why = &pass->error;
    if (namesake && namesake->is_claimed)
        problem_set(why, PROBLEM_BAD_MAP, NULL,
                    "%s: %s has the same name; rename one to serve both", path, namesake->source);
    else if (!map_name_check(name, why))
        problem_prefix(why, path);
    else if (check_not_taken(pass->maps, name, path, why))
        return map_file_load(path, pass->reporter->notes, why);
    return NULL;
}

/* A file that is skipped claims no name, so end_claim reports it if its map was being served. */
static bool load_optional_file(loading *pass, const char *path)
{
    char *name = map_name_of(path);
    if (!name)
        return problem_out_of_memory(&pass->error);
    hexmap_map *map = load_if_name_is_free(pass, name, path);
    bool is_skipped = !map && pass->error.code != PROBLEM_OVERLOADED;
    if (is_skipped)
        say_skipped(pass->reporter->notes, &pass->error);
    file_entry *place = map ? claim_entry(pass->maps, name, path, &pass->error) : NULL;
    if (place)
        place->is_optional = true;
    bool succeeded = is_skipped || (place && publish(pass, place, map));
    hexmap_map_release(map);
    free(name);
    return succeeded;
}

static void note_outcome(loading *pass, bool succeeded)
{
    if (succeeded)
        return;
    pass->reporter->failed(&pass->error);
    pass->failures++;
    if (pass->error.code == PROBLEM_OVERLOADED)
        pass->has_seen_all = false;
}

/* A file can be so broken that its folder no longer lists it as a map. */
static bool is_broken(loading *pass, const char *path)
{
    if (!path || access(path, F_OK) != 0)
        return false;
    hexmap_map *map = map_file_load(path, (note_sink){0}, &pass->error);
    note_outcome(pass, map != NULL);
    hexmap_map_release(map);
    return !map;
}

/* A map leaves with its file, unless that may only have been missed. */
static void end_claim(const void *node, VISIT when, void *context)
{
    file_entry *place = *(file_entry *const *)node;
    loading *pass = context;
    if (!is_in_order(when))
        return;
    if (!place->is_claimed && place->current && pass->has_seen_all &&
        !is_broken(pass, place->source)) {
        replace_version(pass->maps, place, NULL);
        pass->reporter->dropped(place->name);
    }
    place->has_failed = place->current && !place->is_loaded;
    place->is_claimed = place->is_loaded = false;
}

size_t file_maps_load(file_maps *maps, const file_reporter *reporter)
{
    loading pass = {.maps = maps, .reporter = reporter};
    map_files files = {0};
    for (size_t i = 0; i < maps->path_count; i++)
        note_outcome(&pass, map_files_find(maps->paths[i], &files, &pass.error));
    pass.has_seen_all = pass.failures == 0;
    if (maps->with_demo)
        note_outcome(&pass, load_built_in(&pass, (built_in_map){"demo", generate_demo}, false));
    for (size_t i = 0; i < files.required.count; i++)
        note_outcome(&pass, load_file(&pass, files.required.items[i]));
    for (size_t i = 0; i < files.optional.count; i++)
        note_outcome(&pass, load_optional_file(&pass, files.optional.items[i]));
    for (size_t i = 0; i < DEMO_COMPANIONS && maps->with_demo; i++)
        note_outcome(&pass, load_companion(&pass, demo_companions[i]));
    twalk_r(maps->entries, end_claim, &pass);
    map_files_free(&files);
    /* Parsing takes many times a map's own memory. Give that back to the system. */
    malloc_trim(0);
    return pass.failures;
}
