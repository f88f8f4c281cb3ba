/* hexmapd: reads the settings, loads the maps, and serves them until it is told to stop. */
#include "daemon/greeting.h"
#include "daemon/reload.h"
#include "daemon/server.h"
#include "daemon/supervisor.h"
#include "daemon/system/log.h"
#include "daemon/system/systemd.h"
#include "store/location.h"

#include <errno.h>
#include <signal.h>

enum {
    EXIT_FINE,
    EXIT_FAILED,
    EXIT_BAD_SETTING
};

/* Sockets that systemd passes in take the place of the setting listen. */
static bool open_sockets(listening_set *sockets, const settings *config, problem *error)
{
    int passed = systemd_socket_count();
    for (int i = 0; i < passed; i++)
        if (!listening_inherit(sockets, SYSTEMD_FIRST_SOCKET + i))
            return problem_set(error, PROBLEM_BAD_VALUE, NULL, "cannot use systemd's socket: %s",
                               strerror(errno));
    return passed > 0 || listening_open(sockets, &config->listen, error);
}

static bool serve(service *shared, problem *error)
{
    listening_set sockets = {0};
    supervisor_hold_signals();
    bool served = open_sockets(&sockets, shared->config, error) && server_start(shared, error);
    if (served) {
        greet(&sockets, shared->files);
        served = supervisor_run(shared, &sockets, error);
    }
    listening_close(&sockets);
    server_stop(shared);
    return served;
}

static bool load(const service *shared, problem *error)
{
    if (!shared->files)
        return problem_out_of_memory(error);
    size_t failures = load_and_report(shared->files);
    return failures == 0 ||
           problem_set(error, PROBLEM_BAD_MAP, NULL, "%zu %s not load; mend %s, or leave %s out",
                       failures, failures == 1 ? "map did" : "maps did",
                       failures == 1 ? "it" : "them", failures == 1 ? "it" : "them");
}

static void find_empty_map(void *name, const map_version *each)
{
    if (hexmap_map_hex_count(each->map) == 0)
        *(const char **)name = each->name;
}

/* A daemon may start like this, since a reload can bring the maps, but it is no good check. */
static bool check_nothing_is_empty(const service *shared, problem *error)
{
    const text_list *paths = &shared->config->maps;
    for (size_t i = 0; i < paths->count; i++)
        if (!file_maps_has_any_from(shared->files, paths->items[i]))
            return problem_set(
                error, PROBLEM_BAD_MAP, NULL,
                "%s: the folder holds no maps, and folders inside it are not searched; "
                "add one, or leave it out",
                paths->items[i]);
    const char *empty = NULL;
    file_maps_each(shared->files, find_empty_map, (void *)&empty);
    return !empty ||
           problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "the map \"%s\" has no hexes; give it some, or leave it out", empty);
}

static int run(const settings *config)
{
    problem error;
    service shared = {
        .config = config,
        .tokens = EMPTY_TOKEN_SET,
        .files = file_maps_new((const char *const *)config->maps.items, config->maps.count,
                               config->demo),
    };
    bool succeeded =
        (!config->token_file || tokens_read(&shared.tokens, config->token_file, &error)) &&
        load(&shared, &error) &&
        (config->check ? check_nothing_is_empty(&shared, &error) : serve(&shared, &error));
    if (!succeeded)
        log_error("%s", error.detail);
    else if (config->check)
        printf("The settings and maps are good.\n");
    file_maps_free(shared.files);
    return succeeded ? EXIT_FINE : EXIT_FAILED;
}

static int import_state(const settings *config)
{
    problem error;
    size_t count;
    if (!backend_import(config->state, config->import_state, &count, &error)) {
        log_error("%s", error.detail);
        return EXIT_FAILED;
    }
    printf("Copied %zu %s into the database.\n", count, count == 1 ? "map" : "maps");
    return EXIT_FINE;
}

int main(int argc, char **argv)
{
    /* A reload asked for during the first load must not end the process. */
    sigset_t reload;
    sigemptyset(&reload);
    sigaddset(&reload, SIGHUP);
    sigprocmask(SIG_BLOCK, &reload, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size then refuses a write, as a full disk does */
    log_start();

    settings config;
    problem error;
    int status = EXIT_FINE;
    if (!settings_read(&config, argc, argv, &error)) {
        fprintf(stderr, "hexmapd: %s\n", error.detail);
        status = EXIT_BAD_SETTING;
    } else if (config.sample_config) {
        settings_write_sample(stdout);
    } else if (config.import_state && !config.check) {
        status = import_state(&config);
    } else {
        status = run(&config);
    }
    settings_free(&config);
    return status;
}
