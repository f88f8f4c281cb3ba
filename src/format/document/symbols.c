/* Reads symbols by Unicode canonical composition, so an accent may be composed or not. */
#include "format/document/symbols.h"

#include <stdlib.h>
#include <uninorm.h>

enum {
    TEXT_STYLE = 0xfe0e,
    EMOJI_STYLE = 0xfe0f
};

const uint8_t *symbol_next(const uint8_t *text, const symbol_table *table, ucs4_t *code)
{
    if (text[0] != '\0' && (text[0] | text[1]) < 0x80) {
        *code = text[0];
        return text + 1; /* no ASCII character joins another */
    }
    const uint8_t *end = u8_next(code, text);
    ucs4_t mark;
    for (const uint8_t *after; end && (after = u8_next(&mark, end)); end = after) {
        bool is_style = mark == TEXT_STYLE || mark == EMOJI_STYLE;
        if (table && table->terrains[mark] != HEXMAP_NONE)
            break;
        ucs4_t joined = is_style ? *code : uc_composition(*code, mark);
        if (!joined)
            break;
        *code = joined;
    }
    return end;
}

ucs4_t symbol_code(const char *text)
{
    ucs4_t code;
    const uint8_t *end = text ? symbol_next((const uint8_t *)text, NULL, &code) : NULL;
    return end && *end == '\0' && code != ' ' ? code : 0;
}

static ucs4_t terrain_code(const hexmap_map *map, hexmap_id id)
{
    const hexmap_label *label = hexmap_map_label(map, HEXMAP_TERRAINS, id);
    return label ? symbol_code(label->symbol) : 0;
}

symbol_table *symbol_table_new(const hexmap_map *map)
{
    symbol_table *table = calloc(1, sizeof *table);
    for (hexmap_id id = 1; table && id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        ucs4_t code = terrain_code(map, id);
        if (code && table->terrains[code] == HEXMAP_NONE)
            table->terrains[code] = (uint16_t)id;
    }
    return table;
}

static bool fail_shared(const field *document, const hexmap_label *first,
                        const hexmap_label *second)
{
    field terrains = field_member(document, "terrains");
    return field_fail(&terrains, PROBLEM_BAD_VALUE,
                      "\"%s\" and \"%s\" both have the symbol \"%s\"; give each its own",
                      first->name, second->name, first->symbol);
}

typedef struct symbol_owner {
    ucs4_t code;
    hexmap_id terrain;
} symbol_owner;

static int by_code_then_terrain(const void *left, const void *right)
{
    const symbol_owner *a = left;
    const symbol_owner *b = right;
    return a->code != b->code ? (int)a->code - (int)b->code : (int)a->terrain - (int)b->terrain;
}

/* This sorts the symbols, since clearing a symbol_table would cost a small patch far more. */
bool check_symbols(const field *document, const hexmap_map *map)
{
    size_t count = hexmap_map_count(map, HEXMAP_TERRAINS);
    symbol_owner *owners = calloc(count + 1, sizeof *owners);
    if (!owners)
        return problem_out_of_memory(document->error);
    for (hexmap_id id = 1; id <= count; id++)
        owners[id - 1] = (symbol_owner){terrain_code(map, id), id};
    qsort(owners, count, sizeof *owners, by_code_then_terrain);
    bool valid = true;
    for (size_t i = 1; valid && i < count; i++)
        if (owners[i].code && owners[i].code == owners[i - 1].code)
            valid =
                fail_shared(document, hexmap_map_label(map, HEXMAP_TERRAINS, owners[i - 1].terrain),
                            hexmap_map_label(map, HEXMAP_TERRAINS, owners[i].terrain));
    free(owners);
    return valid;
}
