/* Opening a back end, and copying the maps of one into another. */
#include "store/location.h"

#include "base/text.h"
#include "config.h"
#include "store/postgres/postgres.h"
#include "store/sqlite/file.h"
#include "store/sqlite/sqlite.h"

#ifndef HAVE_POSTGRESQL
static bool lacks_libpq(problem *error)
{
    return problem_set(error, PROBLEM_BAD_VALUE, "state",
                       "this build has no PostgreSQL support: install libpq (libpq-dev on Debian), "
                       "then configure and build again; or give --state a folder");
}

backend *postgres_backend_open(const char *url, problem *error)
{
    (void)url;
    lacks_libpq(error);
    return NULL;
}

bool postgres_import(const char *url, backend *source, size_t *map_count, problem *error)
{
    (void)url, (void)source, (void)map_count;
    return lacks_libpq(error);
}
#endif

static bool is_postgres_url(const char *location)
{
    return starts_with(location, "postgresql://") || starts_with(location, "postgres://");
}

bool check_is_path(const char *location, problem *error)
{
    const char *colon = strchr(location, ':');
    bool is_like_url =
        colon && (strstr(colon, "://") || strchr(colon, '@') || strcasestr(location, "postgres"));
    return !(is_like_url || strcasestr(location, "password=") || strstr(location, "dbname=")) ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL,
                       "a path was expected, and this looks like a database's address; give that "
                       "as --state postgresql://USER@HOST:PORT/DATABASE");
}

backend *backend_open(const char *location, problem *error)
{
    if (is_postgres_url(location))
        return postgres_backend_open(location, error);
    return check_is_path(location, error) ? sqlite_backend_open(location, false, error) : NULL;
}

bool backend_import(const char *url, const char *folder, size_t *map_count, problem *error)
{
    if (!url || !is_postgres_url(url))
        return problem_set(error, PROBLEM_BAD_VALUE, "state",
                           "say where to copy the maps to, with --state postgresql://...");
    if (!check_is_path(folder, error) || !sqlite_file_exists(folder, error))
        return false;
    backend *source = sqlite_backend_open(folder, true, error);
    if (!source)
        return false;
    bool copied = postgres_import(url, source, map_count, error);
    source->close(source);
    return copied;
}
