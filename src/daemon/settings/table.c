/* Every setting, with its type, default, range and help. */
#include "daemon/settings/settings.h"

#include "daemon/http/cors.h"
#include "daemon/http/headers.h"
#include "daemon/http/transport/listening.h"
#include "query/limits.h"
#include "store/location.h"

#define KIB INT64_C(1024)
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)
#define AT(member) offsetof(settings, member)
#define DURATION(seconds) .usual = (seconds)*SECOND, .min = MILLISECOND, .max = 86400 * SECOND

const setting setting_table[] = {
    {"config", SETTING_TEXT, AT(config), "FILE", "Read settings from this file.",
     .is_action = true},
    {"check", SETTING_FLAG, AT(check), NULL, "Load everything, report, and exit.",
     .is_action = true},
    {"sample-config", SETTING_FLAG, AT(sample_config), NULL,
     "Print a config file that explains each setting, and exit.", .is_action = true},

    {"map", SETTING_LIST, AT(maps), "PATH",
     "A map file to serve, or a folder of them. May be repeated.", .is_path = true,
     .check = check_is_path},
    {"demo", SETTING_FLAG, AT(demo),
     .summary = "Also serve the built-in maps: demo, demo-fog and demo-globe."},
    {"listen", SETTING_LIST, AT(listen), "ADDRESS",
     "HOST:PORT, [IPV6]:PORT or unix:PATH; " LISTEN_DEFAULT " by default. May be repeated.",
     .check = listen_address_check},
    {"cors", SETTING_LIST, AT(http.cors), "ORIGIN",
     "Let pages from this origin call the API, or from any with *. May be repeated.",
     .check = cors_origin_check},
    {"allow-host", SETTING_LIST, AT(http.hosts), "NAME",
     .summary = "A Host name to answer to, besides localhost and IP addresses. Others are refused "
                "on loopback, and everywhere once this is set. May be repeated.",
     .check = host_name_check},
    {"access-log", SETTING_FLAG, AT(access_log), .summary = "Log each request."},

    {"state", SETTING_TEXT, AT(state), "DIR_OR_URL",
     "Keep live maps in this folder, or in the database at a postgresql:// URL.", .is_path = true},
    {"import-state", SETTING_TEXT, AT(import_state), "DIR",
     "Copy the live maps in this folder into the database that --state names, and exit.",
     .is_action = true},
    {"token-file", SETTING_TEXT, AT(token_file), "FILE",
     "The file of bearer tokens, one a line. Writing needs one.", .is_path = true},
    {"live-memory", SETTING_BYTES, AT(live_memory), "SIZE",
     "Memory for live maps; past it, the least used are dropped until they are asked for.",
     .usual = GIB, .max = 1024 * GIB},
    {"max-writes", SETTING_COUNT, AT(max_writes), "N", "Writes that may wait for the store.",
     .usual = 4096, .min = 1, .max = 1000000},
    {"max-staleness", SETTING_SECONDS, AT(max_staleness), "SECONDS",
     "Time that a replica goes on showing stored maps after it loses its database.",
     .usual = 30 * SECOND, .min = 2 * SECOND, .max = 86400 * SECOND},
    {"heartbeat", SETTING_SECONDS, AT(http.heartbeat), "SECONDS",
     "Time between comments on a quiet event stream.", DURATION(15)},

    {"threads", SETTING_COUNT, AT(http.threads), "N",
     "Threads that serve connections and light queries; 0 is one for each core.", .max = 1024},
    {"workers", SETTING_COUNT, AT(workers), "N", "Threads for heavy work; 0 is as many as threads.",
     .max = 1024},
    {"max-queue", SETTING_COUNT, AT(max_queue), "N", "Heavy requests that may wait for a worker.",
     .usual = 256, .min = 1, .max = 1000000},
    {"max-connections", SETTING_COUNT, AT(http.max_connections), "N", "Connections open at once.",
     .usual = 20000, .min = 1, .max = 10000000},
    {"request-memory", SETTING_BYTES, AT(request_memory), "SIZE",
     "Memory for all large bodies and replies together.", .usual = REQUEST_MEMORY_DEFAULT,
     .min = MIB, .max = 1024 * GIB},
    {"index-memory", SETTING_BYTES, AT(index_memory), "SIZE",
     "Memory for the indexes that speed up paths.", .usual = 512 * MIB, .max = 1024 * GIB},

    {"max-header", SETTING_BYTES, AT(http.max_header), "SIZE",
     "Each connection's memory for a URL and headers, with about 64 bytes more for each header "
     "and parameter.",
     .usual = 32 * KIB, .min = 4 * KIB, .max = 16 * MIB},
    {"max-body", SETTING_BYTES, AT(http.max_body), "SIZE", "The body of a query, batch or patch.",
     .usual = MAX_BODY_DEFAULT, .min = 1, .max = GIB},
    {"max-upload", SETTING_BYTES, AT(max_upload), "SIZE", "The body of a PUT.",
     .usual = MAX_UPLOAD_DEFAULT, .min = 1, .max = GIB},
    {"max-batch", SETTING_COUNT, AT(limits.batch), "N", "Queries in a batch.",
     .usual = QUERY_BATCH_DEFAULT, .min = 1, .max = 100000000},
    {"max-reply", SETTING_COUNT, AT(limits.reply), "N",
     "Hexes or points in a reply, a whole batch together.", .usual = QUERY_REPLY_DEFAULT, .min = 1,
     .max = 1000000000},
    {"max-view-radius", SETTING_COUNT, AT(limits.view_radius), "N", "The radius of a view.",
     .usual = QUERY_VIEW_RADIUS_DEFAULT, .max = 4 * HEXMAP_COORD_MAX},
    {"max-fire-range", SETTING_COUNT, AT(limits.fire_range), "N", "The range of a line of fire.",
     .usual = QUERY_FIRE_RANGE_DEFAULT, .max = 4 * HEXMAP_COORD_MAX},
    {"max-steps", SETTING_COUNT, AT(limits.steps), "N", "The steps of a road curve.",
     .usual = QUERY_STEPS_DEFAULT, .min = 1, .max = 100000000},

    {"receive-timeout", SETTING_SECONDS, AT(http.receive_timeout), "SECONDS",
     "Time for a request to arrive, besides what its body earns by min-rate.", DURATION(10)},
    {"compute-timeout", SETTING_SECONDS, AT(compute_timeout), "SECONDS",
     "Time to answer it, a whole batch together, with any wait for a worker.", DURATION(5)},
    {"send-timeout", SETTING_SECONDS, AT(http.send_timeout), "SECONDS",
     "Time for the client to take the reply, besides what it earns by min-rate.", DURATION(60)},
    {"min-rate", SETTING_BYTES, AT(http.min_rate), "SIZE",
     "Bytes a second at which a body or reply may take as long as it needs.", .usual = 64 * KIB,
     .min = 1, .max = GIB},
    {"idle-timeout", SETTING_SECONDS, AT(http.idle_timeout), "SECONDS",
     "Time that a connection may stay open between requests.", DURATION(120)},
};

const size_t setting_count = COUNT_OF(setting_table);
_Static_assert(COUNT_OF(setting_table) <= SETTINGS_MAX, "raise SETTINGS_MAX");
