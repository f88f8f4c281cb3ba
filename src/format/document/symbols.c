#include "format/document/symbols.h"

#include <stdlib.h>
#include <uninorm.h>

enum {
    TEXT_STYLE = 0xfe0e,
    EMOJI_STYLE = 0xfe0f
};

const uint8_t *symbol_next(const uint8_t *text, const symbol_table *table, ucs4_t *code)
{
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

bool check_symbols(const field *document, const hexmap_map *map)
{
    symbol_table *table = symbol_table_new(map);
    if (!table)
        return problem_out_of_memory(document->error);
    bool valid = true;
    for (hexmap_id id = 1; valid && id <= hexmap_map_count(map, HEXMAP_TERRAINS); id++) {
        hexmap_id owner = table->terrains[terrain_code(map, id)];
        if (owner != HEXMAP_NONE && owner != id)
            valid = fail_shared(document, hexmap_map_label(map, HEXMAP_TERRAINS, owner),
                                hexmap_map_label(map, HEXMAP_TERRAINS, id));
    }
    free(table);
    return valid;
}
