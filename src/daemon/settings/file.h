/* The config file's syntax: NAME = VALUE on each line, and comments from # or ; to a line's end. */
#ifndef DAEMON_SETTINGS_FILE_H
#define DAEMON_SETTINGS_FILE_H

#include "base/problem.h"

typedef bool setting_taker(void *context, const char *name, const char *value, problem *error);

/* Stops at the first problem, and adds the file, the line and the name to it. */
bool setting_file_read(const char *path, setting_taker *take, void *context, problem *error);

#endif
