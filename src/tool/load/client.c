/* Finds the map's URL, and sets up libcurl's handles for requests about it. */
#include "tool/load/client.h"

#include "base/text.h"
#include "generate/generate.h"
#include "tool/common/cli.h"
#include "json/node.h"

#include <math.h>
#include <stdlib.h>

static const char MAPS_PATH[] = "/v1/maps";

char *format_text(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    char *text = NULL;
    int length = vasprintf(&text, format, values);
    va_end(values);
    return require_memory(length < 0 ? NULL : text);
}

static size_t append_reply(char *bytes, size_t size, size_t count, void *context)
{
    writer *reply = context;
    write_bytes(reply, bytes, size * count);
    return reply->failed ? 0 : size * count;
}

CURL *client_handle(const client *daemon, writer *reply)
{
    CURL *handle = require_memory(curl_easy_init());
    /* Load must go where it was pointed, not through a proxy that the environment names. */
    curl_easy_setopt(handle, CURLOPT_PROXY, "");
    curl_easy_setopt(handle, CURLOPT_UNIX_SOCKET_PATH, daemon->unix_socket);
    curl_easy_setopt(handle, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(handle, CURLOPT_HTTPHEADER, daemon->headers);
    curl_easy_setopt(handle, CURLOPT_TIMEOUT_MS, lround(daemon->timeout * 1000));
    curl_easy_setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(handle, CURLOPT_WRITEFUNCTION, append_reply);
    curl_easy_setopt(handle, CURLOPT_WRITEDATA, reply);
    return handle;
}

void client_set_request(CURL *handle, const char *url, const char *body)
{
    curl_easy_setopt(handle, CURLOPT_URL, url);
    if (body)
        curl_easy_setopt(handle, CURLOPT_POSTFIELDS, body);
    else
        curl_easy_setopt(handle, CURLOPT_HTTPGET, 1L);
}

json_node *client_fetch(const client *daemon, const char *subpath, const char *body)
{
    char *url = format_text("%s%s%s", daemon->origin, daemon->map_path, subpath);
    writer reply = {0};
    CURL *handle = client_handle(daemon, &reply);
    client_set_request(handle, url, body);
    CURLcode result = curl_easy_perform(handle);
    long status = 0;
    curl_easy_getinfo(handle, CURLINFO_RESPONSE_CODE, &status);
    curl_easy_cleanup(handle);
    problem error;
    json_node *json = reply.length ? parse_json(reply.data, reply.length, &error) : NULL;
    writer_free(&reply);

    const char *detail = member_text(json, "detail", NULL);
    if (result != CURLE_OK)
        fail("%s: %s", url, curl_easy_strerror(result));
    if (status != 200 && detail)
        fail("%s: %s%s", url, detail,
             status == 404 && !daemon->token ? " (a private map needs --token-file or --key)" : "");
    if (status != 200 || !node_is(json, NODE_OBJECT))
        fail("%s: status %ld, and not a reply of hexmapd's; check the URL", url, status);
    free(url);
    return json;
}

static void add_header(client *daemon, const char *line)
{
    daemon->headers = require_memory(curl_slist_append(daemon->headers, line));
}

static void add_headers(client *daemon)
{
    add_header(daemon, "Content-Type: application/json");
    /* Without this, libcurl would wait for "100 Continue" before it sent a large batch. */
    add_header(daemon, "Expect:");
    if (!daemon->token)
        return;
    if (strpbrk(daemon->token, "\r\n"))
        fail("a token or key must be one line");
    char *line = format_text("Authorization: Bearer %s", daemon->token);
    add_header(daemon, line);
    free(line);
}

/* NULL if the URL has no such part. */
static char *url_part(CURLU *url, CURLUPart part)
{
    char *text = NULL;
    curl_url_get(url, part, &text, 0);
    char *copy = text ? format_text("%s", text) : NULL;
    curl_free(text);
    return copy;
}

/* Sets the origin, and the path without a final slash. */
static void split_url(client *daemon, const char *text)
{
    CURLU *url = require_memory(curl_url());
    bool parsed = curl_url_set(url, CURLUPART_URL, text, CURLU_GUESS_SCHEME) == CURLUE_OK;
    char *path = url_part(url, CURLUPART_PATH);
    curl_url_set(url, CURLUPART_PATH, "/", 0);
    char *origin = url_part(url, CURLUPART_URL);
    curl_url_cleanup(url);
    daemon->origin = origin;
    daemon->map_path = path;
    /* The URL is not repeated, since it may hold a secret. */
    if (!parsed || !origin || !path || strpbrk(origin, "?#@") ||
        (!starts_with(origin, "http://") && !starts_with(origin, "https://")))
        fail_usage("URL must be like http://HOST:PORT or http://HOST:PORT/v1/maps/NAME, with no "
                   "user or query; give a key with --key");
    origin[strlen(origin) - 1] = '\0';
    if (path[strlen(path) - 1] == '/')
        path[strlen(path) - 1] = '\0';
}

static void extend_path(client *daemon, const char *separator, const char *more)
{
    char *longer = format_text("%s%s%s", daemon->map_path, separator, more);
    free(daemon->map_path);
    daemon->map_path = longer;
}

/* Whether the list is that of `hexmapd --demo`: the demo, and then its companions. */
static bool lists_only_demo(json_node *maps)
{
    bool matches = node_element_count(maps) == 1 + DEMO_COMPANIONS;
    for (size_t i = 0; i <= DEMO_COMPANIONS && matches; i++)
        matches = strcmp(member_text(node_element(maps, i), "name", ""),
                         i == 0 ? "demo" : demo_companions[i - 1].name) == 0;
    return matches;
}

static const char *only_map_name(const client *daemon)
{
    json_node *maps = node_member(client_fetch(daemon, "", NULL), "maps");
    const char *first = member_text(node_element(maps, 0), "name", NULL);
    if (!first)
        fail("the daemon lists no maps; a private one needs --map, and --token-file or --key");
    if (node_element_count(maps) > 1 && !lists_only_demo(maps))
        fail_usage("the daemon has %zu maps; choose one, as in --map '%s'",
                   node_element_count(maps), first);
    return first;
}

void client_open(client *daemon, const char *url, const char *map_name)
{
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        fail("cannot start libcurl");
    split_url(daemon, url);
    add_headers(daemon);

    const char *maps = strstr(daemon->map_path, MAPS_PATH);
    if (maps && maps[strlen(MAPS_PATH)] == '/') {
        if (map_name)
            fail_usage("name the map in the URL or with --map, not both");
        return;
    }
    if (!maps)
        extend_path(daemon, "", MAPS_PATH);
    char *escaped =
        require_memory(curl_easy_escape(NULL, map_name ? map_name : only_map_name(daemon), 0));
    extend_path(daemon, "/", escaped);
    curl_free(escaped);
}

void client_close(client *daemon)
{
    curl_slist_free_all(daemon->headers);
    free(daemon->origin);
    free(daemon->map_path);
    curl_global_cleanup();
}
