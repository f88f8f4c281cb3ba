/*
 * Stands in for two things that jansson takes from libc, in the copy of it that is linked into
 * libhexmap-json. local.am renames that copy's references to these.
 */
#include <locale.h>
#include <stdio.h>

/*
 * jansson asks for the decimal point with localeconv, whose result all threads share. So it could
 * read the comma of a host's thread, or give that thread our point.
 */
struct lconv *private_localeconv(void);
struct lconv *private_localeconv(void)
{
    static char point[] = ".";
    static struct lconv plain = {.decimal_point = point};
    return &plain;
}

/*
 * Only json_loadf, which is never called here, refers to stdin. In a static jansson that was
 * compiled for programs, it does so in a way that a shared library cannot hold.
 */
FILE *private_stdin;
