/*
 * The functions of libunistring that documents and queries use, for WebAssembly, which has no
 * such library. They give the same results. To build with them, put this folder on the include
 * path, and compile unistring.c and the C that write_tables.c prints.
 */
#ifndef EMBED_WASM_UNISTRING_H
#define EMBED_WASM_UNISTRING_H

#include <stddef.h>
#include <stdint.h>

typedef uint32_t ucs4_t;

/* The first byte that is not valid UTF-8, or NULL. */
const uint8_t *u8_check(const uint8_t *text, size_t length);

/* Reads one character, and gives its end. NULL at the NUL, or if it is not valid. */
const uint8_t *u8_next(ucs4_t *code, const uint8_t *text);

/* How many characters there are in this much valid UTF-8. */
size_t u8_mbsnlen(const uint8_t *text, size_t length);

/* Writes a valid character, and gives its length, or -2 if that is more than `room`. */
int u8_uctomb(uint8_t *text, ucs4_t code, ptrdiff_t room);

ucs4_t uc_tolower(ucs4_t code);

/* The one character that these two make by canonical composition, or 0. */
ucs4_t uc_composition(ucs4_t first, ucs4_t second);

#endif
