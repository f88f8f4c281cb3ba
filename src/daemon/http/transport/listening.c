/* Parses the addresses to listen on, and binds TCP and Unix sockets to them. */
#include "daemon/http/transport/listening.h"

#include <errno.h>
#include <fcntl.h>
#include <netdb.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static const char unix_prefix[] = "unix:";

typedef union socket_address {
    struct sockaddr any;
    struct sockaddr_in ipv4;
    struct sockaddr_in6 ipv6;
    struct sockaddr_un local;
} socket_address;

typedef struct host_and_port {
    char host[NI_MAXHOST];
    const char *port;
} host_and_port;

static const char *unix_path(const char *address)
{
    return starts_with(address, unix_prefix) ? address + strlen(unix_prefix) : NULL;
}

static bool split_address(const char *address, host_and_port *parts)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address)
        return false;
    int length = (int)(colon - address);
    int brackets = address[0] == '[' && colon[-1] == ']';
    snprintf(parts->host, sizeof parts->host, "%.*s", length - 2 * brackets, address + brackets);
    parts->port = colon + 1;
    char *end;
    long port = strtol(parts->port, &end, 10);
    return (brackets || !strchr(parts->host, ':')) && end != parts->port && *end == '\0' &&
           port >= 0 && port <= UINT16_MAX;
}

bool listen_address_check(const char *address, problem *error)
{
    const char *path = unix_path(address);
    if (path)
        return (path[0] && strlen(path) < sizeof((listening_socket *)0)->path) ||
               problem_set(error, PROBLEM_BAD_VALUE, NULL,
                           "a Unix socket's path must be 1 to 107 bytes long");
    return split_address(address, &(host_and_port){0}) ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL,
                       "expected HOST:PORT, [IPV6]:PORT or unix:PATH, such as " LISTEN_DEFAULT
                       ", not \"%.100s\"",
                       address);
}

static bool is_loopback(const socket_address *address)
{
    if (address->any.sa_family == AF_INET)
        return ntohl(address->ipv4.sin_addr.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    const struct in6_addr *host = &address->ipv6.sin6_addr;
    return IN6_IS_ADDR_LOOPBACK(host) ||
           (IN6_IS_ADDR_V4MAPPED(host) && host->s6_addr[12] == IN_LOOPBACKNET);
}

/* Asks the socket itself, since the port may have been 0, or systemd's choice. */
static void describe(listening_socket *opened)
{
    socket_address address = {0};
    socklen_t length = sizeof address;
    getsockname(opened->socket, &address.any, &length);
    if (address.any.sa_family == AF_UNIX) {
        snprintf(opened->path, sizeof opened->path, "%.107s", address.local.sun_path);
        snprintf(opened->url, sizeof opened->url, "http://localhost");
        return;
    }
    char host[64] = "", port[8] = "";
    getnameinfo(&address.any, length, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    snprintf(opened->url, sizeof opened->url,
             address.any.sa_family == AF_INET6 ? "http://[%s]:%s" : "http://%s:%s", host, port);
    opened->is_loopback = is_loopback(&address);
}

/* NULL, with errno set and the socket closed, if there is no room. */
static listening_socket *add_socket(listening_set *all, int socket)
{
    if (all->count == LISTENING_MAX) {
        close(socket);
        errno = EMFILE;
        return NULL;
    }
    listening_socket *added = &all->each[all->count++];
    *added = (listening_socket){.socket = socket};
    describe(added);
    return added;
}

static listening_socket *bind_socket(listening_set *all, const struct sockaddr *address,
                                     socklen_t length)
{
    int made = socket(address->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (made < 0)
        return NULL;
    int on = 1;
    setsockopt(made, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    /* So that [::] and 0.0.0.0 can both be listed, and neither means the other. */
    if (address->sa_family == AF_INET6)
        setsockopt(made, IPPROTO_IPV6, IPV6_V6ONLY, &on, sizeof on);
    if (bind(made, address, length) == 0 && listen(made, UINT16_MAX) == 0)
        return add_socket(all, made);
    int cause = errno;
    close(made);
    errno = cause;
    return NULL;
}

/* A daemon that was killed leaves its socket's file behind, with nobody listening. */
static void remove_if_abandoned(const socket_address *address)
{
    struct stat file;
    if (lstat(address->local.sun_path, &file) != 0 || !S_ISSOCK(file.st_mode))
        return;
    int trial = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (connect(trial, &address->any, sizeof address->local) != 0 && errno == ECONNREFUSED)
        unlink(address->local.sun_path);
    close(trial);
}

/* These two give NULL, or why they failed. */
static const char *open_unix(listening_set *all, const char *path)
{
    socket_address address = {.local.sun_family = AF_UNIX};
    snprintf(address.local.sun_path, sizeof address.local.sun_path, "%s", path);
    remove_if_abandoned(&address);
    listening_socket *opened = bind_socket(all, &address.any, sizeof address.local);
    if (!opened)
        return strerror(errno);
    opened->owns_path = true;
    return NULL;
}

static const char *open_tcp(listening_set *all, const char *address)
{
    host_and_port parts = {0};
    split_address(address, &parts);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    int status = getaddrinfo(parts.host, parts.port, &hints, &found);
    if (status != 0)
        return gai_strerror(status);
    /* A name may have an address of a kind that this machine lacks: localhost without IPv6. */
    size_t before = all->count;
    int cause = 0;
    for (const struct addrinfo *each = found; each && cause != EADDRINUSE; each = each->ai_next)
        cause = bind_socket(all, each->ai_addr, each->ai_addrlen) ? 0 : errno;
    freeaddrinfo(found);
    return all->count > before && cause != EADDRINUSE ? NULL : strerror(cause);
}

static bool open_address(listening_set *all, const char *address, problem *error)
{
    const char *path = unix_path(address);
    const char *failure = path ? open_unix(all, path) : open_tcp(all, address);
    return !failure || problem_set(error, PROBLEM_BAD_VALUE, NULL,
                                   "cannot listen on %s: %s; choose another address with --listen",
                                   address, failure);
}

bool listening_open(listening_set *all, const text_list *addresses, problem *error)
{
    for (size_t i = 0; i < addresses->count; i++)
        if (!open_address(all, addresses->items[i], error))
            return false;
    return addresses->count > 0 || open_address(all, LISTEN_DEFAULT, error);
}

bool listening_inherit(listening_set *all, int socket)
{
    return fcntl(socket, F_SETFL, O_NONBLOCK) == 0 && add_socket(all, socket);
}

void listening_close(listening_set *all)
{
    for (size_t i = 0; i < all->count; i++) {
        close(all->each[i].socket);
        if (all->each[i].owns_path)
            unlink(all->each[i].path);
    }
    all->count = 0;
}
