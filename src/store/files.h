/* The read-only maps that come from files. Any thread may look them up, even during a load. */
#ifndef STORE_FILES_H
#define STORE_FILES_H

#include "format/load.h"
#include "store/common/map_version.h"

typedef struct file_maps file_maps;

/* Hears how a load goes. */
typedef struct file_reporter {
    void (*loaded)(const map_version *fresh, const char *path);
    void (*dropped)(const char *name);
    void (*failed)(const problem *error);
    note_sink notes;
} file_reporter;

/* The paths, of files or folders, must outlive it. It starts empty. NULL when out of memory. */
file_maps *file_maps_new(const char *const *paths, size_t count, bool with_demo);
void file_maps_free(file_maps *maps);

/*
 * Reads every path, and returns how many problems it reported. A map whose content has changed gets
 * the next version; one that fails keeps its old version. Only one thread may load at a time.
 */
size_t file_maps_load(file_maps *maps, const file_reporter *reporter);

typedef struct name_test {
    bool (*holds)(void *context, const char *name);
    void *context;
} name_test;

/*
 * Stops serving the demo's companions and the optional files whose names stored maps have taken.
 * Later loads use the test too. It counts as a load.
 */
void file_maps_give_way(file_maps *maps, name_test is_taken, note_sink notes);

/* Whether a map came from that one of the paths. Only the thread that loads may ask. */
bool file_maps_has_any_from(file_maps *maps, const char *path);

/* A new reference; NULL if there is no such map. */
map_version *file_maps_find(file_maps *maps, const char *name);

/* Whether the map is an old one, which was kept because its file failed to load the last time. */
bool file_maps_has_failed(file_maps *maps, const char *name);

/* Visits each map, in the order of their names. */
void file_maps_each(file_maps *maps, void (*visit)(void *context, const map_version *each),
                    void *context);

#endif
