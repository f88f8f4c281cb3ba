/* Tables from libpq's messages and from SQLSTATE codes to our own explanations. */
#include "store/postgres/problem.h"

typedef struct explanation {
    const char *sign;
    const char *reason;
} explanation;

/* libpq gives no code for a failure to connect, so these go by phrases. The first match counts. */
static const explanation connection_failures[] = {
    {"authentication failed", "it refused the login; check the user and the password"},
    {"no password supplied", "it wants a password; put one in the file that PGPASSFILE names"},
    {"pg_hba.conf", "its pg_hba.conf does not let this user in from here"},
    {"FATAL:  role", "the user does not exist or may not log in; see createuser"},
    {"FATAL:  database", "it has no database of that name; make one with createdb"},
    {"the database system is", "it is starting or stopping; try again"},
    {"too many", "it has too many connections; raise max_connections"},
    {"read-only", "it is a standby; list the primary among the URL's hosts"},
    {"certificate", "a certificate is missing or not trusted; check sslrootcert and sslmode"},
    {"SSL", "TLS could not be set up; check sslmode"},
    {"could not translate host name", "its host name is unknown; check the URL"},
    {"timeout expired", "it does not answer; check it and the network"},
    {"Is the server running", "nothing listens at its address; start it, or check the URL"},
    {"invalid", "the URL has a bad port, or a bad value for an option"},
    {"", "no connection could be made; psql with the same URL will say why"},
};

static const char shared_session[] =
    "a pooler shares its sessions between clients, and hexmapd needs one of its own; connect "
    "straight to the server, or set the pooler's pool_mode to session";

/* By the start of the SQLSTATE. */
static const explanation statement_failures[] = {
    {"25006", "it is read-only; list the primary among the URL's hosts"},
    {"26000", shared_session},
    {"42P05", shared_session},
    {"42501", "the user lacks a privilege; make it the owner of the database"},
    {"42", "its schema hexmapd does not hold the tables that it should; restore a backup"},
    {"53100", "its disk is full"},
    {"53", "it is short of memory or of another resource"},
    {"55P03", "another session has held a lock for too long; try again"},
    {"57", "it is stopping, or ended the session; try again"},
    {"XX00", "its files may be damaged; see its log, and restore a backup if they are"},
    {"", "it reported an error; see its log"},
};

bool pg_problem(problem *error, const char *reason)
{
    return problem_set(error, PROBLEM_STORE_UNAVAILABLE, NULL, "PostgreSQL cannot be used: %s",
                       reason);
}

bool pg_pooler_problem(problem *error)
{
    return pg_problem(error, shared_session);
}

bool pg_connection_problem(problem *error, const char *libpq_message)
{
    const explanation *match = connection_failures;
    while (!strstr(libpq_message, match->sign))
        match++;
    return pg_problem(error, match->reason);
}

bool pg_statement_problem(problem *error, const char *sqlstate)
{
    const explanation *match = statement_failures;
    while (strncmp(sqlstate, match->sign, strlen(match->sign)) != 0)
        match++;
    pg_problem(error, match->reason);
    return problem_set(error, error->code, NULL, "%s (SQLSTATE %.5s)", error->detail, sqlstate);
}
