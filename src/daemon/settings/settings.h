/* The daemon's settings. One table serves the flags, the environment and the config file. */
#ifndef DAEMON_SETTINGS_SETTINGS_H
#define DAEMON_SETTINGS_SETTINGS_H

#include "daemon/http/server.h"
#include "query/query.h"

#include <stdio.h>

/* Sizes are in bytes. Text is NULL if it is not set. */
typedef struct settings {
    char *config;
    bool check, sample_config;

    text_list maps;
    bool demo;
    text_list listen;
    bool access_log;

    http_options http;
    int64_t workers, max_queue;
    int64_t max_upload, request_memory, index_memory;
    query_limits limits;
    nanoseconds compute_timeout;

    char *state, *token_file, *import_state;
    int64_t live_memory, max_writes;
    nanoseconds max_staleness;
} settings;

typedef enum setting_type {
    SETTING_FLAG,
    SETTING_COUNT,
    SETTING_BYTES,
    SETTING_SECONDS,
    SETTING_TEXT,
    SETTING_LIST
} setting_type;

typedef struct setting {
    const char *name;
    setting_type type;
    size_t offset;          /* in `settings` */
    const char *value_name; /* for help; NULL for a flag */
    const char *summary;
    int64_t usual, min, max; /* the default and the range of a number */
    bool is_path;            /* in the config file, it starts from that file's folder */
    bool is_action;          /* it says what to do, so the config file may not hold it */
    bool (*check)(const char *text, problem *error);
} setting;

enum {
    SETTINGS_MAX = 64
};
extern const setting setting_table[];
extern const size_t setting_count;

/*
 * Flags win over HEXMAPD_* variables, and those over the config file. Exits after --help or a
 * mistyped flag. Free the result even on failure.
 */
bool settings_read(settings *read, int argc, char **argv, problem *error);
void settings_free(settings *read);

/* A config file that explains each setting, and changes none. */
void settings_write_sample(FILE *file);

#endif
