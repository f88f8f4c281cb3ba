/* Reads the settings from the flags (with argp), the environment and the config file. */
#include "daemon/settings/settings.h"

#include "base/cores.h"
#include "base/suggestion.h"
#include "config.h"
#include "daemon/settings/file.h"
#include "daemon/settings/value.h"

#include <argp.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    FIRST_KEY = 0x100 /* argp gives no short option to a key that is not a character */
};

/* Sources are read from the strongest down, and the first to mention a setting owns it. */
typedef enum source {
    FROM_NOWHERE,
    FROM_FLAGS,
    FROM_ENVIRONMENT,
    FROM_FILE
} source;

typedef struct settings_reader {
    settings *all;
    source owners[SETTINGS_MAX];
    problem *error;
} settings_reader;

static const setting *find_setting(const char *name, problem *error)
{
    suggestion best = suggestion_for(name);
    for (size_t i = 0; i < setting_count; i++) {
        if (strcmp(setting_table[i].name, name) == 0)
            return &setting_table[i];
        suggestion_consider(&best, setting_table[i].name);
    }
    problem_set(error, PROBLEM_BAD_VALUE, NULL, "unknown setting; %s",
                suggestion_advice(&best, "`hexmapd --help` lists them").text);
    return NULL;
}

static bool apply(settings_reader *state, source from, const setting *which, const char *text)
{
    source *owner = &state->owners[which - setting_table];
    if (*owner == FROM_NOWHERE)
        *owner = from;
    if (*owner == from)
        return setting_parse(which, text, state->all, state->error);
    /* A stronger source overrules this value, but a mistake in it should still be reported now. */
    settings ignored = {0};
    bool valid = setting_parse(which, text, &ignored, state->error);
    setting_clear(which, &ignored);
    return valid;
}

static error_t take_flag(int key, char *text, struct argp_state *parser)
{
    settings_reader *state = parser->input;
    const setting *which = NULL;
    if (key == ARGP_KEY_ARG)
        which = find_setting("map", state->error);
    else if (key >= FIRST_KEY && key < FIRST_KEY + (int)setting_count)
        which = &setting_table[key - FIRST_KEY];
    if (!which)
        return ARGP_ERR_UNKNOWN;
    if (apply(state, FROM_FLAGS, which, text ? text : "true"))
        return 0;
    problem_set(state->error, PROBLEM_BAD_VALUE, NULL, "--%s: %s", which->name,
                state->error->detail);
    return EINVAL;
}

static bool read_flags(settings_reader *state, int argc, char **argv)
{
    struct argp_option options[SETTINGS_MAX + 1] = {0};
    char help[SETTINGS_MAX][256];
    for (size_t i = 0; i < setting_count; i++) {
        const setting *each = &setting_table[i];
        setting_text usual = setting_default_text(each);
        snprintf(help[i], sizeof help[i], "%s%s%s%s", each->summary,
                 usual.text[0] ? " Default: " : "", usual.text, usual.text[0] ? "." : "");
        options[i] = (struct argp_option){each->name, FIRST_KEY + (int)i, each->value_name,
                                          .doc = help[i], .group = (int)i + 1};
    }
    struct argp parser = {
        options, take_flag, "[MAP_FILE_OR_FOLDER...]",
        .doc = "Holds hex maps, and answers questions about them in JSON over HTTP.\v"
               "Each option is also a line in the config file (max-body = 8M) and an environment "
               "variable (HEXMAPD_MAX_BODY=8M, with commas between the items of a list). Options "
               "win over variables, and variables over the file.\n\n"
               "SIGHUP reloads the map files and the tokens. "
               "SIGTERM finishes the requests under way, and stops."};
    argp_err_exit_status = 2;
    argp_program_version = "hexmapd " PACKAGE_VERSION;
    return argp_parse(&parser, argc, argv, 0, NULL, state) == 0;
}

/* No shell removes these quotes. If they were kept, they would become part of a path or origin. */
static bool check_unquoted(const char *value, problem *error)
{
    bool is_quoted = (value[0] == '"' || value[0] == '\'') && strchr(value + 1, value[0]);
    return !is_quoted || problem_set(error, PROBLEM_BAD_VALUE, NULL,
                                     "write the value without quotes, even if it has spaces");
}

static bool apply_variable(settings_reader *state, const char *name, char *value)
{
    const setting *which = find_setting(name, state->error);
    if (!which || !check_unquoted(value, state->error))
        return false;
    if (which->type != SETTING_LIST)
        return value[0] == '\0' || apply(state, FROM_ENVIRONMENT, which, value);
    for (char *item; (item = strsep(&value, ","));)
        if (item[0] && !apply(state, FROM_ENVIRONMENT, which, item + strspn(item, " ")))
            return false;
    return true;
}

/* HEXMAPD_MAX_BODY=8M sets max-body. */
static bool read_environment(settings_reader *state)
{
    static const char prefix[] = "HEXMAPD_";
    for (char **each = environ; *each; each++) {
        if (!starts_with(*each, prefix))
            continue;
        char *value = strdup(*each + strlen(prefix));
        if (!value)
            return problem_out_of_memory(state->error);
        char *name = strsep(&value, "=");
        for (char *at = name; *at; at++)
            *at = (char)(*at == '_' ? '-' : tolower((unsigned char)*at));
        bool applied = !value || apply_variable(state, name, value);
        free(name);
        if (!applied)
            return problem_set(state->error, PROBLEM_BAD_VALUE, NULL, "%.*s: %s",
                               (int)strcspn(*each, "="), *each, state->error->detail);
    }
    return true;
}

static bool apply_line(void *context, const char *name, const char *value, problem *error)
{
    settings_reader *state = context;
    const setting *which = find_setting(name, error);
    if (!which || !check_unquoted(value, error))
        return false;
    if (which->is_action)
        return problem_set(error, PROBLEM_BAD_VALUE, NULL, "this belongs on the command line");
    if (!which->is_path || value[0] == '/' || value[0] == '\0' || strstr(value, "://"))
        return apply(state, FROM_FILE, which, value);
    const char *config = state->all->config;
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(config) - config), config, value);
    return apply(state, FROM_FILE, which, path);
}

bool settings_read(settings *read, int argc, char **argv, problem *error)
{
    *read = (settings){0};
    for (size_t i = 0; i < setting_count; i++)
        setting_reset(&setting_table[i], read);
    settings_reader state = {.all = read, .error = error};
    if (!read_flags(&state, argc, argv) || !read_environment(&state) ||
        (read->config && !setting_file_read(read->config, apply_line, &state, error)))
        return false;
    if (read->http.threads == 0)
        read->http.threads = usable_cores();
    if (read->workers == 0)
        read->workers = read->http.threads;
    return true;
}

void settings_free(settings *read)
{
    for (size_t i = 0; i < setting_count; i++)
        setting_clear(&setting_table[i], read);
}

static void write_comment(FILE *file, const char *text)
{
    const size_t width = 90;
    while (*text) {
        size_t length = strlen(text);
        if (length > width)
            length = (size_t)((const char *)memrchr(text, ' ', width) - text);
        fprintf(file, "# %.*s\n", (int)length, text);
        text += length + (text[length] == ' ');
    }
}

void settings_write_sample(FILE *file)
{
    write_comment(file, "Settings for hexmapd --config FILE. Numbers are shown at their defaults. "
                        "Sizes take K, M or G, and paths start from this file's folder.");
    for (const setting *each = setting_table; each < setting_table + setting_count; each++) {
        if (each->is_action)
            continue;
        setting_text usual = setting_default_text(each);
        const char *placeholder = each->value_name ? each->value_name : "false";
        fputc('\n', file);
        write_comment(file, each->summary);
        fprintf(file, "#%s = %s\n", each->name, usual.text[0] ? usual.text : placeholder);
    }
}
