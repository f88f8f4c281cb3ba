/* A command's output. A file appears whole or not at all, and any failure exits. */
#ifndef TOOL_COMMON_OUTPUT_H
#define TOOL_COMMON_OUTPUT_H

#include "json/write.h"

#include <stdio.h>

/* The row of an argp_option table for -o. */
#define OUTPUT_OPTION                                                                              \
    {                                                                                              \
        "output", 'o', "FILE", 0, "Write to FILE (default: -, standard output)", 0                 \
    }

/*
 * NULL or "-" is standard output. One output is open at a time. Open it before long work, so that
 * a mistyped folder is reported at once.
 */
FILE *output_open(const char *path);

/* For a writer whose text need not all be in memory. output_text writes the rest. */
text_sink output_sink(FILE *stream);

/* Finishes the writer's text, writes it and frees it. */
void output_text(FILE *stream, writer *text);

/* Checks every write so far, and puts the file in its place. */
void output_close(FILE *stream);

#endif
