/* Describes a map for the explorer, which opens files with the WebAssembly build. */
#include "embed/host_call.h"
#include "format/document/document.h"

/* As GET /v1/maps/NAME, less the name and version. NULL when out of memory. */
char *hexmap_json_describe(const hexmap_map *map);

char *hexmap_json_describe(const hexmap_map *map)
{
    host_call call;
    char *text = NULL;
    if (host_call_begin(&call)) {
        writer out = {.quota = &call.quota};
        write_open(&out, '{');
        write_key(&out, "hex_count");
        write_integer(&out, (int64_t)hexmap_map_hex_count(map));
        document_write_description(&out, map);
        write_close(&out, '}');
        text = text_for_host(&out);
    }
    host_call_end(&call);
    return text;
}
