/* Opens the store of live maps, and keeps its names apart from those of the files' maps. */
#include "daemon/service/service.h"

#include "daemon/system/log.h"
#include "store/location.h"

static map_version *find_file(void *context, const char *name)
{
    return file_maps_find(((service *)context)->files, name);
}

static void log_line(void *context, const char *line)
{
    (void)context;
    log_warning("%s", line);
}

bool service_open_store(service *shared, problem *error)
{
    const settings *config = shared->config;
    if (!config->state != !config->token_file)
        log_warning("writing needs both --state and --token-file, so all maps are read-only");
    if (!config->state)
        return true;
    live_options options = {.memory = (size_t)config->live_memory,
                            .max_writes = (size_t)config->max_writes,
                            .max_staleness = config->max_staleness,
                            .request_memory = &shared->http.memory,
                            .find_file = find_file,
                            .log = log_line,
                            .context = shared};
    backend *database = backend_open(config->state, error);
    shared->store = database ? live_open(database, &options, error) : NULL;
    return shared->store && service_check_names(shared, error);
}

typedef struct name_check {
    live_store *store;
    problem *error;
    bool has_clash;
} name_check;

static bool is_stored(void *store, const char *name)
{
    bool exists;
    map_version *loaded =
        live_find(store, name, &(live_credentials){.has_token = true}, 0, &exists);
    exists |= loaded != NULL;
    map_version_release(loaded);
    return exists;
}

static void check_name(void *context, const map_version *file)
{
    name_check *check = context;
    bool exists = is_stored(check->store, file->name);
    if (exists)
        problem_set(check->error, PROBLEM_BAD_MAP, NULL,
                    "a map file and a stored map are both named \"%s\"; rename the file, or "
                    "leave it out and delete the stored map",
                    file->name);
    check->has_clash |= exists;
}

bool service_check_names(service *shared, problem *error)
{
    if (!shared->store)
        return true;
    file_maps_give_way(shared->files, (name_test){is_stored, shared->store},
                       (note_sink){.say = log_line});
    name_check check = {shared->store, error, false};
    file_maps_each(shared->files, check_name, &check);
    return !check.has_clash;
}
