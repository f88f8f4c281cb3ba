/* Prints the addresses, and a curl command that works on one of the maps. */
#include "daemon/greeting.h"

#include <ctype.h>
#include <stdio.h>

/* Escaped for a URL, which makes it safe inside a shell's quotes too. */
static void print_escaped(const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        printf(isalnum(*at) || strchr("-._~", *at) ? "%c" : "%%%02X", *at);
}

static void print_quoted(const char *text)
{
    putchar('\'');
    for (; *text; text++)
        printf(*text == '\'' ? "'\\'%c" : "%c", *text);
    putchar('\'');
}

static void choose_first(void *context, const map_version *each)
{
    const map_version **chosen = context;
    if (!*chosen && hexmap_map_hex_count(each->map) > 0)
        *chosen = each;
}

static void print_request(file_maps *files)
{
    const map_version *chosen = NULL;
    file_maps_each(files, choose_first, &chosen);
    if (!chosen) {
        printf("/v1/hextor?from=0,0&to=3,-1");
        return;
    }
    const hexmap_settings *own = hexmap_map_settings(chosen->map);
    hexmap_hex first;
    hexmap_map_hexes(chosen->map, &own->layout, NULL, &first, 1);
    hexmap_position at = hexmap_to_coords(first, own->coords);
    printf("/v1/maps/");
    print_escaped(chosen->name);
    printf("/neighbors?hex=%d,%d", at.x, at.y);
    if (hexmap_coords_dimensions(own->coords) == 3)
        printf(",%d", at.z);
}

void greet(const listening_set *sockets, file_maps *files)
{
    for (const listening_socket *each = sockets->each; each < sockets->each + sockets->count;
         each++)
        printf("Listening on %s%s\n", each->path[0] ? "unix:" : "",
               each->path[0] ? each->path : each->url);
    const listening_socket *first = &sockets->each[0];
    if (!first->path[0])
        printf("Explore: %s/\n", first->url);
    printf("Try: curl ");
    if (first->path[0]) {
        printf("--unix-socket ");
        print_quoted(first->path);
        putchar(' ');
    }
    printf("'%s", first->url);
    print_request(files);
    printf("'\n");
    fflush(stdout);
}
