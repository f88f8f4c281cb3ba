/* Draws the line of progress, and erases it with a terminal escape sequence. */
#include "tool/common/progress.h"

#include "base/clock.h"
#include "base/text.h"

#include <stdio.h>
#include <unistd.h>

#define QUIET_TIME (300 * MILLISECOND)
#define REDRAW_PERIOD (100 * MILLISECOND)

static const char ERASE_LINE[] = "\r\033[K";

static nanoseconds next_redraw;
static bool is_shown, is_hidden;

static bool redraw_is_due(void)
{
    nanoseconds now = clock_now();
    if (next_redraw == 0)
        next_redraw = now + QUIET_TIME;
    if (now < next_redraw)
        return false;
    next_redraw = now + REDRAW_PERIOD;
    return isatty(STDERR_FILENO);
}

void progress_show(const char *format, ...)
{
    if (is_hidden || !redraw_is_due())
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

void progress_hide(void)
{
    is_hidden = true;
}

void progress_clear(void)
{
    if (is_shown)
        fputs(ERASE_LINE, stderr);
    is_shown = false;
}
