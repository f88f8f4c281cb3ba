/* The characters that stand for terrains in a grid's rows. */
#ifndef FORMAT_DOCUMENT_SYMBOLS_H
#define FORMAT_DOCUMENT_SYMBOLS_H

#include "json/field.h"

#include <unistr.h>

/* The terrain of each Unicode code point. Only the pages that are used become resident. */
typedef struct symbol_table {
    uint16_t terrains[0x110000];
} symbol_table;

/*
 * Reads one character and returns its end; NULL at the end of the text. An accent or an emoji's
 * variation selector is part of the character before it, unless `table` has it as a symbol itself.
 */
const uint8_t *symbol_next(const uint8_t *text, const symbol_table *table, ucs4_t *code);

/* The code point of a text that is one character, and not a space; otherwise 0. */
ucs4_t symbol_code(const char *text);

/* A table of the map's symbols, to free(). If two terrains share one, the first gets it. */
symbol_table *symbol_table_new(const hexmap_map *map);

/* Fails if two terrains share a symbol. */
bool check_symbols(const field *document, const hexmap_map *map);

#endif
