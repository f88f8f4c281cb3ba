/* Writes output to a temporary file, and renames that into place once it is complete. */
#include "tool/common/output.h"

#include "tool/common/cli.h"
#include "tool/common/progress.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static const char *shown_name;
static char final_path[PATH_MAX];
static char temporary_path[PATH_MAX + sizeof ".XXXXXX"];
static volatile sig_atomic_t has_temporary;

static noreturn void fail_to_write(void)
{
    fail("cannot write %s: %s", shown_name, strerror(errno));
}

static void remove_temporary(void)
{
    if (has_temporary)
        unlink(temporary_path);
}

static void remove_temporary_and_die(int number)
{
    remove_temporary();
    signal(number, SIG_DFL);
    raise(number);
}

static void remove_temporary_at_any_end(void)
{
    static const int endings[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ};
    atexit(remove_temporary);
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (signal(endings[i], remove_temporary_and_die) == SIG_IGN)
            signal(endings[i], SIG_IGN); /* an ignored signal, as under nohup, stays ignored */
    }
}

static mode_t default_mode(void)
{
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static FILE *open_temporary(const char *path, mode_t mode)
{
    /* Renaming over a symbolic link would replace the link, not its file. */
    if (!realpath(path, final_path)) {
        if (errno != ENOENT)
            return NULL;
        snprintf(final_path, sizeof final_path, "%s", path);
    }
    snprintf(temporary_path, sizeof temporary_path, "%s.XXXXXX", final_path);
    remove_temporary_at_any_end();
    int descriptor = mkstemp(temporary_path);
    has_temporary = descriptor >= 0;
    return has_temporary && fchmod(descriptor, mode) == 0 ? fdopen(descriptor, "w") : NULL;
}

FILE *output_open(const char *path)
{
    if (!path || strcmp(path, "-") == 0) {
        shown_name = "standard output";
        return stdout;
    }
    shown_name = path;
    struct stat existing;
    FILE *stream = NULL;
    if (stat(path, &existing) != 0)
        stream = open_temporary(path, default_mode());
    else if (!S_ISREG(existing.st_mode))
        stream = fopen(path, "w"); /* a pipe or a device */
    else if (access(path, W_OK) == 0)
        stream = open_temporary(path, existing.st_mode & 0777);
    if (!stream)
        fail_to_write();
    return stream;
}

static bool write_part(void *stream, const char *text, size_t length)
{
    progress_clear();
    if (fwrite(text, 1, length, stream) != length)
        fail_to_write();
    return true;
}

text_sink output_sink(FILE *stream)
{
    return (text_sink){write_part, stream};
}

void output_text(FILE *stream, writer *text)
{
    writer_finish(text);
    if (text->failed)
        require_ok(HEXMAP_NO_MEMORY);
    write_part(stream, text->data, text->length);
    writer_free(text);
}

void output_close(FILE *stream)
{
    progress_clear();
    if (fflush(stream) != 0 || ferror(stream) || (has_temporary && fsync(fileno(stream)) != 0))
        fail_to_write();
    if (stream != stdout && fclose(stream) != 0)
        fail_to_write();
    if (has_temporary && rename(temporary_path, final_path) != 0)
        fail_to_write();
    has_temporary = false;
}
