#include "tool/progress.h"

#include <stdio.h>
#include <time.h>
#include <unistd.h>

static const double QUIET_SECONDS = 0.3;
static const double REDRAW_SECONDS = 0.1;
static const char ERASE_LINE[] = "\r\033[K";

static double next_redraw;
static bool is_shown;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static bool redraw_is_due(void)
{
    double now = seconds_now();
    if (next_redraw == 0)
        next_redraw = now + QUIET_SECONDS;
    if (now < next_redraw)
        return false;
    next_redraw = now + REDRAW_SECONDS;
    return isatty(STDERR_FILENO);
}

void progress_show(const char *format, ...)
{
    if (!redraw_is_due())
        return;
    char line[80]; /* a line that wrapped could not be erased */
    va_list values;
    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    make_printable(line);
    fprintf(stderr, "%s%s", ERASE_LINE, line);
    is_shown = true;
}

void progress_fraction(const char *task, double fraction)
{
    progress_show("%s %.0f%%", task, 100 * fraction);
}

void progress_clear(void)
{
    if (is_shown)
        fputs(ERASE_LINE, stderr);
    is_shown = false;
}
