/* The input is read as a config file, and then its lines as the environment. Nothing is started. */
#include "daemon/settings/settings.h"
#include "fuzz.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    VARIABLES_MAX = 64
};

/* The flag wins over HEXMAPD_CONFIG, so the input cannot name another file to open. */
static void read_settings(char *config_flag, char **variables)
{
    char **real_variables = environ;
    settings config;
    problem error = {0};
    environ = variables;
    bool valid = settings_read(&config, 2, (char *[]){"hexmapd", config_flag, NULL}, &error);
    environ = real_variables;
    if (!valid && error.detail[0] == '\0')
        abort();
    for (const setting *each = setting_table; valid && each < setting_table + setting_count;
         each++) {
        const int64_t *number = (const void *)((const char *)&config + each->offset);
        if (each->max > 0 && (*number < each->min || *number > each->max))
            abort();
    }
    settings_free(&config);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *variables[VARIABLES_MAX + 1] = {0};
    int file = memfd_create("settings", 0);
    if (write(file, data, size) < 0)
        abort();
    char flag[64];
    snprintf(flag, sizeof flag, "--config=/proc/self/fd/%d", file);
    read_settings(flag, variables);
    close(file);

    char *text = strndup((const char *)data, size);
    char *rest;
    for (size_t i = 0; i < VARIABLES_MAX; i++)
        variables[i] = strtok_r(i == 0 ? text : NULL, "\n", &rest);
    read_settings("--config=/dev/null", variables);
    free(text);
    return 0;
}
