/* Lines on standard error, for a terminal or the journal. Whatever is put in them stays text. */
#ifndef DAEMON_SYSTEM_LOG_H
#define DAEMON_SYSTEM_LOG_H

#include "base/problem.h"

#include <syslog.h>

/* The priority is LOG_ERR, LOG_WARNING or LOG_INFO. */
void log_at(int priority, const char *format, ...) PRINTF_LIKE(2, 3);

#define log_error(...) log_at(LOG_ERR, __VA_ARGS__)
#define log_warning(...) log_at(LOG_WARNING, __VA_ARGS__)
#define log_info(...) log_at(LOG_INFO, __VA_ARGS__)

/* Call before any thread starts. */
void log_start(void);

#endif
