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

/* Lets a writer pass on its text as it goes, to save memory. output_text writes what is left. */
text_sink output_sink(FILE *stream);

/* Finishes the writer's text, writes it and frees it. */
void output_text(FILE *stream, writer *text);

/* Fails if any write failed, and otherwise gives the file its final name. */
void output_close(FILE *stream);

#endif
