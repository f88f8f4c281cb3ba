/* Parses command lines with argp, and prints messages on standard error. */
#include "tool/common/cli.h"

#include "base/text.h"
#include "format/import/file.h"
#include "tool/common/progress.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

static bool is_quiet;

static error_t parse_common_option(int key, char *text, struct argp_state *state)
{
    (void)text, (void)state;
    if (key != 'q')
        return ARGP_ERR_UNKNOWN;
    is_quiet = true;
    progress_hide();
    return 0;
}

void parse_command_line(const struct argp *parser, int argc, char **argv, void *input)
{
    static const struct argp_option options[] = {
        {"quiet", 'q', NULL, 0, "Show no remarks or progress, only errors", -1}, {0}};
    static const struct argp common = {.options = options, .parser = parse_common_option};
    static const struct argp_child children[] = {{.argp = &common}, {0}};
    struct argp whole = *parser;
    whole.children = children;
    if (argp_parse(&whole, argc, argv, 0, NULL, input) != 0)
        fail("cannot read the command line");
}

PRINTF_LIKE(1, 0) static void say_list(const char *format, va_list values)
{
    char line[2048];
    vsnprintf(line, sizeof line, format, values);
    make_printable(line);
    progress_clear();
    fprintf(stderr, "%s: %s\n", program_invocation_short_name, line);
}

void say(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say_list(format, values);
    va_end(values);
}

void remark(const char *format, ...)
{
    if (is_quiet)
        return;
    va_list values;
    va_start(values, format);
    say_list(format, values);
    va_end(values);
}

void fail(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say_list(format, values);
    va_end(values);
    exit(EXIT_FAILURE);
}

void fail_usage(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    say_list(format, values);
    va_end(values);
    fprintf(stderr, "Try '%s --help' for more information.\n", program_invocation_short_name);
    exit(EXIT_USAGE);
}

void require_ok(hexmap_status status)
{
    if (status != HEXMAP_OK)
        fail("%s", hexmap_status_text(status));
}

void *require_memory(void *allocated)
{
    if (!allocated)
        fail("%s", hexmap_status_text(HEXMAP_NO_MEMORY));
    return allocated;
}

writer read_input(const char *path)
{
    writer text = {0};
    problem error;
    if (!read_named_file(path, &text, &error))
        fail("%s: %s", path, error.detail);
    *(char *)require_memory(writer_reserve(&text, 1)) = '\0';
    return text;
}

int64_t option_integer(const char *option, const char *text, int64_t min, int64_t max)
{
    char *end;
    errno = 0;
    intmax_t value = strtoimax(text, &end, 10);
    if (end == text || *end || errno || value < min || value > max)
        fail_usage("%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option,
                   min, max, text);
    return value;
}

double option_real(const char *option, const char *text, double min, double max)
{
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= min && value <= max))
        fail_usage("%s takes a number from %g to %g, not \"%s\"", option, min, max, text);
    return value;
}

int option_choice(const char *option, const char *text, const char *const *names)
{
    writer list = {0};
    for (int i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0) {
            writer_free(&list);
            return i;
        }
        write_format(&list, "%s%s", i == 0 ? "" : names[i + 1] ? ", " : " or ", names[i]);
    }
    fail_usage("%s takes %.*s, not \"%s\"", option, (int)list.length, list.data, text);
}
