/* One line of progress on standard error, shown only on a terminal and only for long work. */
#ifndef TOOL_COMMON_PROGRESS_H
#define TOOL_COMMON_PROGRESS_H

#include "base/problem.h"

/* Replaces the line. Cheap to call often: it redraws ten times a second at most. */
void progress_show(const char *format, ...) PRINTF_LIKE(1, 2);

/* Shows "TASK 42%". The fraction is from 0 to 1. */
void progress_fraction(const char *task, double fraction);

/* Shows no more progress from now on. */
void progress_hide(void);

/* Erases the line. Printing a message, writing output and exiting all call this themselves. */
void progress_clear(void);

#endif
