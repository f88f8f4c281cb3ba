/*
 * Why PostgreSQL failed, in our own words. Messages from libpq and the server quote the URL and the
 * data, which may put a password or a private map in any part of them, so none is passed on.
 *
 * Each sets PROBLEM_STORE_UNAVAILABLE, and gives false.
 */
#ifndef STORE_POSTGRES_PROBLEM_H
#define STORE_POSTGRES_PROBLEM_H

#include "base/problem.h"

bool pg_problem(problem *error, const char *reason);
bool pg_pooler_problem(problem *error);
bool pg_connection_problem(problem *error, const char *libpq_message);
bool pg_statement_problem(problem *error, const char *sqlstate);

#endif
