/*
 * Decodes whole groups of four digits by table lookup, and leaves padding, white space and faults
 * to nettle. Nettle alone goes a digit at a time, and would take most of a Godot scene's load.
 */
#include "format/parsing/base64.h"

#include <nettle/base64.h>

/* Stops at the first group that holds anything but digits. Gives the number of groups. */
static size_t decode_groups(text_span text, uint8_t *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint32_t values[256];
    memset(values, 0xFF, sizeof values);
    for (uint32_t i = 0; digits[i]; i++)
        values[(uint8_t)digits[i]] = i;

    const uint8_t *at = (const uint8_t *)text.start;
    size_t count = 0;
    for (; count < text.length / 4; count++, at += 4, bytes += 3) {
        uint32_t bits =
            values[at[0]] << 18 | values[at[1]] << 12 | values[at[2]] << 6 | values[at[3]];
        if (bits >> 24 != 0)
            break;
        bytes[0] = (uint8_t)(bits >> 16);
        bytes[1] = (uint8_t)(bits >> 8);
        bytes[2] = (uint8_t)bits;
    }
    return count;
}

bool decode_base64(text_span text, uint8_t *bytes, size_t *length)
{
    text = span_trimmed(text);
    size_t groups = decode_groups(text, bytes);
    size_t rest = 0;
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    bool valid = base64_decode_update(&decoder, &rest, bytes + 3 * groups, text.length - 4 * groups,
                                      text.start + 4 * groups) &&
                 base64_decode_final(&decoder);
    *length = 3 * groups + rest;
    return valid;
}
