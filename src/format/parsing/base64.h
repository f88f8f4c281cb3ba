/* Decodes base64, in which editors save their tiles. */
#ifndef FORMAT_PARSING_BASE64_H
#define FORMAT_PARSING_BASE64_H

#include "base/text.h"

#include <stdint.h>

/* `bytes` needs room for as many as the text has characters. White space is passed over. */
bool decode_base64(text_span text, uint8_t *bytes, size_t *length);

#endif
