/* Reads files with plain read() calls, so that pipes work too. */
#include "format/import/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    READ_SIZE = 64 * 1024
};

static bool fail_to_read(problem *error)
{
    return problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "cannot be read: %s; check its path and permissions", strerror(errno));
}

static bool fail_too_large(size_t limit, problem *error)
{
    return problem_set(error, PROBLEM_BAD_MAP, NULL,
                       "the file is larger than the limit of %zu MiB; split or shrink it",
                       limit >> 20);
}

static bool read_all(int descriptor, size_t limit, writer *text, problem *error)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return fail_to_read(error);
    if ((uintmax_t)status.st_size > limit)
        return fail_too_large(limit, error);
    writer_reserve(text, (size_t)status.st_size + READ_SIZE);
    while (text->length <= limit) {
        char *at = writer_reserve(text, READ_SIZE);
        if (!at)
            return problem_out_of_memory(error);
        ssize_t count = TEMP_FAILURE_RETRY(read(descriptor, at, READ_SIZE));
        if (count <= 0)
            return count == 0 || fail_to_read(error);
        text->length += (size_t)count;
    }
    return fail_too_large(limit, error);
}

static bool open_and_read(const char *path, int flags, size_t limit, writer *text, problem *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | flags);
    if (descriptor < 0)
        return fail_to_read(error);
    bool done = read_all(descriptor, limit, text, error);
    close(descriptor);
    return done;
}

bool read_named_file(const char *path, writer *text, problem *error)
{
    if (strcmp(path, "-") == 0)
        return read_all(STDIN_FILENO, MAP_FILE_MAX, text, error);
    return open_and_read(path, 0, MAP_FILE_MAX, text, error);
}

bool read_regular_file(const char *path, size_t limit, writer *text, problem *error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return fail_to_read(error);
    if (!S_ISREG(status.st_mode))
        return problem_set(error, PROBLEM_BAD_MAP, NULL, "is not a regular file; name one that is");
    /* Should a pipe take the file's place meanwhile, the load still does not hang. */
    return open_and_read(path, O_NONBLOCK, limit, text, error);
}

char *absolute_folder_of(const char *path)
{
    size_t length = (size_t)(basename(path) - path);
    char *folder = length > 0 ? strndup(path, length) : strdup(".");
    char *absolute = folder ? realpath(folder, NULL) : NULL;
    free(folder);
    if (absolute && strcmp(absolute, "/") == 0)
        absolute[0] = '\0';
    return absolute;
}

static bool find_files_in(const char *folder, const char *extension, text_list *found,
                          problem *error)
{
    DIR *listing = opendir(folder[0] ? folder : "/");
    if (!listing)
        return errno != ENOMEM || problem_out_of_memory(error);
    bool valid = true;
    for (const struct dirent *entry; valid && (entry = readdir(listing));) {
        /* macOS leaves a "._" file of metadata beside each file that it copies. */
        if (!has_extension(entry->d_name, extension) || starts_with(entry->d_name, "._"))
            continue;
        char path[PATH_MAX + sizeof entry->d_name + 1];
        snprintf(path, sizeof path, "%s/%s", folder, entry->d_name);
        valid = text_list_add(found, path, error);
    }
    closedir(listing);
    return valid;
}

bool find_files_above(const char *path, const char *extension, text_list *found, problem *error)
{
    char *folder = absolute_folder_of(path);
    if (!folder)
        return errno != ENOMEM || problem_out_of_memory(error);
    bool valid = find_files_in(folder, extension, found, error);
    for (char *slash; valid && found->count == 0 && (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        valid = find_files_in(folder, extension, found, error);
    }
    free(folder);
    return valid;
}

const char *path_beside(const char *referrer, const char *path, arena *memory)
{
    const char *slash = strrchr(referrer, '/');
    int folder = slash && path[0] != '/' ? (int)(slash + 1 - referrer) : 0;
    return arena_format(memory, "%.*s%s", folder, referrer, path);
}

bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot + 1, extension) == 0;
}

text_span stem_of(const char *path)
{
    const char *name = basename(path);
    const char *dot = strrchr(name, '.');
    return (text_span){name, dot ? (size_t)(dot - name) : strlen(name)};
}

char opening_character(text_span text)
{
    text_span content = span_trimmed(span_without_byte_order_mark(text));
    if (content.length == 0)
        return 0;
    return content.start[0];
}

bool check_not_empty(text_span text, problem *error)
{
    static const char pointer[] = "version https://git-lfs.github.com/spec/";
    if (text.length >= strlen(pointer) && memcmp(text.start, pointer, strlen(pointer)) == 0)
        return problem_set(error, PROBLEM_BAD_MAP, NULL,
                           "the file is only a Git LFS pointer; fetch it with `git lfs pull`");
    return text.length > 0 ||
           problem_set(error, PROBLEM_BAD_MAP, NULL, "the file is empty; save it again");
}
