/* What every command shares: its command line, its messages and its exit codes. */
#ifndef TOOL_COMMON_CLI_H
#define TOOL_COMMON_CLI_H

#include "base/problem.h"
#include "base/writer.h"

#include <argp.h>
#include <hexmap.h>
#include <stdnoreturn.h>

/* The other exit statuses are EXIT_SUCCESS, and EXIT_FAILURE for bad input or failed work. */
enum {
    EXIT_USAGE = 2,    /* the command line is wrong */
    EXIT_REFUSED = 3,  /* a query was refused */
    EXIT_THRESHOLD = 4 /* a load test missed a threshold */
};

/* Parses a command's arguments and -q, or exits. main has set argv[0] to "hexmap COMMAND". */
void parse_command_line(const struct argp *parser, int argc, char **argv, void *input);

/* Each prints "hexmap COMMAND: message" on standard error, with users' text made printable. */
void say(const char *format, ...) PRINTF_LIKE(1, 2);
noreturn void fail(const char *format, ...) PRINTF_LIKE(1, 2);
noreturn void fail_usage(const char *format, ...) PRINTF_LIKE(1, 2);

/* Like say, but prints nothing if -q was given. */
void remark(const char *format, ...) PRINTF_LIKE(1, 2);

/* Fails unless the status is HEXMAP_OK. */
void require_ok(hexmap_status status);

/* Fails if the pointer is NULL for want of memory, and otherwise returns it. */
void *require_memory(void *allocated);

/* Reads all of a file, or of standard input for "-", and adds a zero byte. Fails if it cannot. */
writer read_input(const char *path);

/* Each reads an option's value, or exits with a usage error that names it, such as "--size". */
int64_t option_integer(const char *option, const char *text, int64_t min, int64_t max);
double option_real(const char *option, const char *text, double min, double max);

/* Gives the index of the text in `names`, which ends with NULL. */
int option_choice(const char *option, const char *text, const char *const *names);

#endif
