/* The one function of libhexmap-json that opens files. The WebAssembly build leaves it out. */
#include "embed/host_call.h"
#include "format/load.h"

#include <hexmap/json.h>

hexmap_map *hexmap_json_load_file(const char *path, char **problem_text)
{
    host_call call;
    bool can_load = host_call_begin(&call) && check_argument(path, "path", &call.error);
    hexmap_map *map = can_load ? map_file_load(path, (note_sink){0}, &call.error) : NULL;
    return host_call_end_with_map(&call, map, problem_text);
}
