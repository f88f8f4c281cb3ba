/* One setting's value, from and to text. */
#ifndef DAEMON_SETTINGS_VALUE_H
#define DAEMON_SETTINGS_VALUE_H

#include "daemon/settings/settings.h"

void setting_reset(const setting *which, settings *all);

/* Sets the value, or adds to a list. The problem does not say which setting it is. */
bool setting_parse(const setting *which, const char *text, settings *all, problem *error);

/* Frees the value, which leaves a list empty. */
void setting_clear(const setting *which, settings *all);

typedef struct setting_text {
    char text[32];
} setting_text;

/* As a user would write it; empty unless the setting is a number. */
setting_text setting_default_text(const setting *which);

#endif
