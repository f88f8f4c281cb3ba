/* Writes log lines with a time stamp or, for the journal, with a priority. */
#include "daemon/system/log.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <syslog.h>
#include <time.h>
#include <unistd.h>

static bool to_journal;

/* The variable is inherited even where the stream is not, so systemd says to compare the two. */
void log_start(void)
{
    const char *journal = getenv("JOURNAL_STREAM");
    struct stat stream;
    if (!journal || fstat(STDERR_FILENO, &stream) != 0)
        return;
    char identity[48];
    snprintf(identity, sizeof identity, "%ju:%ju", (uintmax_t)stream.st_dev,
             (uintmax_t)stream.st_ino);
    to_journal = strcmp(journal, identity) == 0;
}

PRINTF_LIKE(3, 0)
static void write_line(int priority, const char *label, const char *format, va_list values)
{
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    make_printable(line);
    if (to_journal) {
        fprintf(stderr, "<%d>%s\n", priority, line);
        return;
    }
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    fprintf(stderr, "%s %s%s\n", stamp, label, line);
}

void log_error(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_line(LOG_ERR, "error: ", format, values);
    va_end(values);
}

void log_warning(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_line(LOG_WARNING, "warning: ", format, values);
    va_end(values);
}

void log_info(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    write_line(LOG_INFO, "", format, values);
    va_end(values);
}
