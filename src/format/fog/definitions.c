/* Compares the definitions of the terrains and barriers that were revealed, by their exports. */
#include "format/document/fields.h"
#include "format/document/symbols.h"
#include "format/document/write.h"
#include "format/fog/comparison.h"

#include <stdlib.h>

typedef struct definition_comparison {
    comparison *maps;
    hexmap_kind kind;
    const counterpart *counterparts;
    writer texts;
    symbol_table *symbols; /* the copy's, once they are needed */
} definition_comparison;

static void write_record(writer *out, hexmap_kind kind, const void *record)
{
    definition defaults = default_definition(kind, NULL);
    write_definition(out, kind, record, (write_options){.defaults = &defaults});
}

static bool is_in_copy(definition_comparison *state, const hexmap_label *record, hexmap_id in_copy)
{
    writer *texts = &state->texts;
    if (in_copy == HEXMAP_NONE)
        return false;
    texts->length = 0;
    write_record(texts, state->kind, record);
    size_t length = texts->length;
    write_record(texts, state->kind, hexmap_map_label(state->maps->copy, state->kind, in_copy));
    return !texts->failed && texts->length == 2 * length &&
           memcmp(texts->data, texts->data + length, length) == 0;
}

/* Whether a terrain of the copy that this reveal leaves as it is has the symbol. */
static bool is_symbol_taken(definition_comparison *state, const char *symbol)
{
    const comparison *maps = state->maps;
    if (!state->symbols && !(state->symbols = symbol_table_new(maps->copy)))
        return writer_fail(&state->texts);
    hexmap_id holder = state->symbols->terrains[symbol_code(symbol)];
    if (holder == HEXMAP_NONE)
        return false;
    const char *name = hexmap_map_terrain(maps->copy, holder)->label.name;
    return !maps->terrains[hexmap_map_find(maps->source, HEXMAP_TERRAINS, name)].is_revealed;
}

static bool is_news(definition_comparison *state, hexmap_id id)
{
    const counterpart *known = &state->counterparts[id];
    return known->is_revealed &&
           !is_in_copy(state, hexmap_map_label(state->maps->source, state->kind, id),
                       known->in_copy);
}

/* Two terrains cannot share a symbol, so one that comes with a taken symbol goes without. */
static bool write_news(definition_comparison *state)
{
    comparison *maps = state->maps;
    size_t count = hexmap_map_count(maps->source, state->kind), written = 0;
    if (!check_change_count(maps, count))
        return false;
    const hexmap_label **sorted = sort_by_name(maps->source, state->kind);
    if (!sorted)
        return problem_out_of_memory(maps->place->error);
    for (size_t i = 0; i < count; i++) {
        const hexmap_label *record = sorted[i];
        hexmap_id id = hexmap_map_find(maps->source, state->kind, record->name);
        hexmap_terrain plain;
        if (!is_news(state, id))
            continue;
        if (state->kind == HEXMAP_TERRAINS && record->symbol &&
            is_symbol_taken(state, record->symbol)) {
            plain = *hexmap_map_terrain(maps->source, id);
            plain.label.symbol = NULL;
            record = &plain.label;
            if (is_in_copy(state, record, state->counterparts[id].in_copy))
                continue;
        }
        if (written++ == 0)
            write_open_member(&maps->out, definition_kinds[state->kind].many, '{');
        write_key(&maps->out, record->name);
        write_record(&maps->out, state->kind, record);
    }
    if (written > 0)
        write_close(&maps->out, '}');
    free(sorted);
    return true;
}

bool compare_definitions(comparison *maps, hexmap_kind kind)
{
    definition_comparison state = {.maps = maps,
                                   .kind = kind,
                                   .counterparts =
                                       kind == HEXMAP_TERRAINS ? maps->terrains : maps->barriers,
                                   .texts.quota = maps->memory->quota};
    size_t count = hexmap_map_count(maps->source, kind);
    bool has_news = false;
    for (hexmap_id id = 1; !has_news && id <= count; id++)
        has_news = is_news(&state, id);
    bool is_done = (!has_news || write_news(&state)) &&
                   (!state.texts.failed || problem_out_of_memory(maps->place->error));
    writer_free(&state.texts);
    free(state.symbols);
    return is_done;
}
