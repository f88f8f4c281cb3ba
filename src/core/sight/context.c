/* Beginning and ending a sight query, and the memory that sight keeps in a scratch. */
#include "core/sight/context.h"

#include "core/map/wrap.h"
#include "core/sight/shadow_masks.h"

#include <stdlib.h>

uint64_t *hexmap_bits_reserve(bit_set *set, const hexmap_map *map)
{
    size_t words = map->frame.size / 64 + 1;
    if (words > set->word_count) {
        uint64_t *larger = calloc(words, sizeof *larger);
        if (!larger)
            return NULL;
        free(set->words);
        *set = (bit_set){larger, words};
    }
    return set->words;
}

void hexmap_bits_clear(uint64_t *bits, const hexmap_map *map, const hexmap_hex *hexes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t index = frame_index(&map->frame, hexes[i]);
        if (index < map->frame.size)
            bits[index / 64] = 0;
    }
}

static void visit_blocks(void *state, block_visitor *visit, size_t *total)
{
    sight_memory *memory = state;
    const growing blocks[] = {{memory->opaque.words, memory->opaque.word_count * sizeof(uint64_t)},
                              {memory->listed.words, memory->listed.word_count * sizeof(uint64_t)},
                              memory->seen.memory,
                              memory->earlier_seen.memory,
                              memory->own_opaque.memory,
                              memory->spans.horizon.memory,
                              memory->spans.raised.memory,
                              memory->spans.screens.memory,
                              memory->spans.layers.memory,
                              memory->spans.next_layers.memory,
                              memory->horizons.memory,
                              memory->window,
                              {memory->trie, memory->trie_bytes},
                              {memory->masks, sizeof(shadow_masks)},
                              {memory, sizeof *memory}};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++)
        visit(blocks[i].data, blocks[i].bytes, total);
}

/* Where the map wraps, the set is made from a copy of the list, with its hexes taken round. */
static bool take_opaque_round(sight_context *context)
{
    seen_list *own = &context->memory->own_opaque;
    if (!array_reserve(own, context->sight->opaque_count))
        return false;
    for (size_t i = 0; i < context->sight->opaque_count; i++)
        own->items[i] = map_own_hex(context->map, context->sight->opaque[i]);
    return true;
}

static const hexmap_hex *own_opaque_hexes(const sight_context *context)
{
    return context->map->frame.seam ? context->memory->own_opaque.items : context->sight->opaque;
}

/* It stays out of line, so that a sight with no `opaque` list pays nothing for it. */
__attribute__((noinline)) static bool fill_opaque_set(sight_context *context)
{
    const frame *grid = &context->map->frame;
    uint64_t *opaque = hexmap_bits_reserve(&context->memory->opaque, context->map);
    if (!opaque || (grid->seam && !take_opaque_round(context)))
        return false;
    const hexmap_hex *hexes = own_opaque_hexes(context);
    for (size_t i = 0; i < context->sight->opaque_count; i++)
        if (is_in_frame_or_rim(grid, hexes[i]))
            bits_add(opaque, frame_index(grid, hexes[i]));
    context->opaque = opaque;
    return true;
}

hexmap_status hexmap_sight_begin(sight_context *context, const hexmap_map *map,
                                 const hexmap_sight *sight, hexmap_scratch *scratch)
{
    if (!are_valid_heights(sight->eye, sight->target) || sight->max_cover < 0)
        return HEXMAP_BAD_VALUE;
    if (!scratch->sight.state)
        scratch->sight = (scratch_part){calloc(1, sizeof(sight_memory)), visit_blocks};
    *context = (sight_context){
        .map = map, .sight = sight, .scratch = scratch, .memory = scratch->sight.state};
    if (!context->memory || (sight->opaque_count > 0 && !fill_opaque_set(context)))
        return HEXMAP_NO_MEMORY;
    return HEXMAP_OK;
}

void hexmap_sight_end(const sight_context *context)
{
    if (context->opaque)
        hexmap_bits_clear(context->memory->opaque.words, context->map, own_opaque_hexes(context),
                          context->sight->opaque_count);
}
