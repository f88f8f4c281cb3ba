/* Loads the map files and the tokens, and logs what changed. */
#include "daemon/reload.h"

#include "daemon/system/log.h"
#include "daemon/system/systemd.h"

#include <inttypes.h>
#include <sys/stat.h>

static void report_loaded(const map_version *fresh, const char *path)
{
    log_info("%s: %zu hexes in %s, version %" PRId64 ", from %s", fresh->name,
             hexmap_map_hex_count(fresh->map),
             hexmap_coords_name(hexmap_map_settings(fresh->map)->coords), fresh->version, path);
}

static void report_dropped(const char *name)
{
    log_info("%s: no longer served, since its file has gone", name);
}

static void report_failed(const problem *error)
{
    log_error("%s", error->detail);
}

static void report_note(void *context, const char *line)
{
    (void)context;
    log_info("%s", line);
}

size_t load_and_report(file_maps *files)
{
    static const file_reporter reporter = {report_loaded, report_dropped, report_failed,
                                           .notes.say = report_note};
    return file_maps_load(files, &reporter);
}

/* False if the file is bad. */
static bool reload_tokens(service *shared)
{
    const char *path = shared->config->token_file;
    struct stat status;
    problem error;
    if (!path)
        return true;
    /* A pipe has given all that it had, and opening it again could wait for ever. */
    if (stat(path, &status) == 0 && (S_ISFIFO(status.st_mode) || S_ISCHR(status.st_mode))) {
        log_info("%s: only a file can be read again, so the tokens stay", path);
        return true;
    }
    if (!tokens_read(&shared->tokens, path, &error)) {
        report_failed(&error);
        return false;
    }
    size_t count = shared->tokens.count;
    log_info("%s: %zu %s", path, count, count == 1 ? "token" : "tokens");
    return true;
}

static void reload(task *work, workspace *space)
{
    (void)space;
    reloader *self = CONTAINER_OF(work, reloader, work);
    self->is_queued = false;
    systemd_tell("RELOADING=1");
    bool has_read_tokens = reload_tokens(self->shared);
    size_t failures = load_and_report(self->shared->files);
    self->shared->failed_loads += failures + !has_read_tokens;
    self->shared->reloads++;
    problem clash;
    if (!service_check_names(self->shared, &clash))
        report_failed(&clash);
    if (!has_read_tokens)
        log_warning("reloaded, but for the token file: the old tokens stay");
    if (failures > 0)
        log_warning("reloaded, but for %zu that failed: those keep their old maps", failures);
    else if (has_read_tokens)
        log_info("reloaded");
    systemd_tell("READY=1");
}

bool reloader_start(reloader *self, service *shared)
{
    *self =
        (reloader){shared, pool_start((pool_options){"reloader", .threads = 1, .gives_way = true}),
                   .work.run = reload};
    return self->thread != NULL;
}

void reloader_stop(reloader *self)
{
    pool_stop(self->thread);
}

void reloader_request(reloader *self)
{
    if (!atomic_exchange(&self->is_queued, true))
        pool_submit(self->thread, &self->work);
}
