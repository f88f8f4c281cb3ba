/* Writes log lines with a time stamp or, for the journal, with a priority. */
#include "daemon/system/log.h"

#include "base/text.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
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

void log_at(int priority, const char *format, ...)
{
    char line[2048];
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    make_printable(line);
    if (to_journal) {
        fprintf(stderr, "<%d>%s\n", priority, line);
        return;
    }
    static const char *const labels[] = {
        [LOG_ERR] = "error: ", [LOG_WARNING] = "warning: ", [LOG_INFO] = ""};
    char stamp[32];
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%FT%TZ", gmtime_r(&now, &(struct tm){0}));
    fprintf(stderr, "%s %s%s\n", stamp, labels[priority], line);
}
