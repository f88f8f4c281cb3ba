#include "daemon/greeting.h"
#include "daemon/http/transport/acceptor.h"
#include "daemon/reload.h"
#include "daemon/service/access.h"
#include "daemon/system/log.h"
#include "store/location.h"

#include <signal.h>

enum {
    EXIT_FINE,
    EXIT_FAILED,
    EXIT_BAD_SETTING
};

static bool serve(server *shared, problem *error)
{
    listeners sockets = {0};
    acceptor_hold_signals();
    bool served =
        listeners_open(&sockets, &shared->config->listen, error) && server_start(shared, error);
    if (served) {
        greet(&sockets, shared->files);
        served = acceptor_run(shared, &sockets, error);
    }
    listeners_close(&sockets);
    server_stop(shared);
    return served;
}

static bool load(const server *shared, problem *error)
{
    if (!shared->files)
        return problem_out_of_memory(error);
    size_t failures = load_and_report(shared->files);
    return failures == 0 ||
           problem_set(error, PROBLEM_BAD_MAP, NULL, "%zu %s not load; mend %s, or leave %s out",
                       failures, failures == 1 ? "map did" : "maps did",
                       failures == 1 ? "it" : "them", failures == 1 ? "it" : "them");
}

static int run(const settings *config)
{
    problem error;
    server shared = {
        .config = config,
        .files = file_maps_new((const char *const *)config->maps.items, config->maps.count,
                               config->demo),
    };
    bool succeeded = access_read_token(&shared, &error) && load(&shared, &error) &&
                     (config->check || serve(&shared, &error));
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
