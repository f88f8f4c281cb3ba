/*
 * The input is what a client sends on one connection, to a server in this process that has a map
 * from a file and a live store. The connection is a socket pair: nothing listens on the network.
 * Each #### stands for the length of the next body, which is one line, so a changed body still
 * fits.
 */
#include "daemon/http/transport/event_loop.h"
#include "daemon/reload.h"
#include "daemon/server.h"
#include "fuzz.h"

#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

static settings config;
static service shared = {.config = &config};

/* The store goes in $TMPDIR, which scripts/fuzz empties. */
static void start_server(void)
{
    static const char token[] = "a-token-for-the-fuzzer";
    char *state;
    if (asprintf(&state, "--state=%s/state-%d", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp",
                 getpid()) < 0)
        abort();
    char *arguments[] = {"hexmapd",
                         EVERY_FEATURE_MAP,
                         state,
                         "--token-file=unread",
                         "--cors=https://game.example",
                         "--allow-host=maps.example",
                         "--threads=1",
                         "--max-header=4K",
                         "--max-body=2K",
                         "--max-reply=4000",
                         "--live-memory=8M",
                         "--index-memory=1M",
                         "--compute-timeout=0.5"};
    problem error;
    signal(SIGPIPE, SIG_IGN);
    if (!settings_read(&config, COUNT_OF(arguments), arguments, &error))
        abort();
    free(state);
    shared.tokens = (token_set)EMPTY_TOKEN_SET;
    shared.tokens.digests[shared.tokens.count++] = digest_of(token, strlen(token));
    shared.files = file_maps_new((const char *const *)config.maps.items, config.maps.count, false);
    if (load_and_report(shared.files) > 0 || !server_start(&shared, &error))
        abort();
}

/*
 * Waits in short steps, and ends the sending side after each: libmicrohttpd does not notice an end
 * that arrives with the data. An event stream never ends, so this gives up on a silent connection.
 */
static bool await_reply(int socket)
{
    const int steps = 100;
    const struct timespec step = {.tv_nsec = 200 * MICROSECOND};
    for (int i = 0; i < steps; i++) {
        shutdown(socket, SHUT_WR);
        if (ppoll(&(struct pollfd){socket, POLLIN, 0}, 1, &step, NULL) > 0)
            return true;
    }
    return false;
}

static void read_replies(int socket)
{
    static const char start[] = "HTTP/1.";
    static char bytes[65536];
    for (bool is_first = true; await_reply(socket); is_first = false) {
        if (read(socket, bytes, sizeof bytes) <= 0)
            return;
        if (is_first && strncmp(bytes, start, strlen(start)) != 0)
            abort();
    }
}

static void fill_in_lengths(char *text, const char *end)
{
    static const char mark[] = "####";
    for (char *at = text; (at = memmem(at, (size_t)(end - at), mark, strlen(mark)));) {
        const char *gap = memmem(at, (size_t)(end - at), "\n\n", 2);
        const char *last = gap ? memchr(gap + 2, '\n', (size_t)(end - gap - 2)) : NULL;
        char digits[24];
        snprintf(digits, sizeof digits, "%04td", last ? last - gap - 1 : 0);
        at = mempcpy(at, digits, strlen(mark));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!shared.files)
        start_server();
    char *text = memcpy(malloc(size + 1), data, size);
    fill_in_lengths(text, text + size);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0, ends) != 0 ||
        write(ends[0], text, size) < 0)
        abort();
    free(text);
    loop_adopt(shared.http.loops[0], ends[1], true);
    read_replies(ends[0]);
    close(ends[0]);
    return 0;
}
