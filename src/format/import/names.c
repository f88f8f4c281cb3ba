/*
 * Keeps names apart, and matches them by Unicode canonical equivalence, so an accent may be
 * composed or not. Only comparisons use the composed form: the map keeps a spelling that its user
 * wrote.
 */
#include "format/import/importer.h"
#include "json/build.h"

#include <stdlib.h>
#include <uninorm.h>

static bool is_ascii(const char *text)
{
    for (; *text; text++)
        if ((unsigned char)*text >= 0x80)
            return false;
    return true;
}

const char *composed(const char *text, arena *memory)
{
    if (is_ascii(text))
        return text;
    size_t size;
    uint8_t *normal =
        u8_normalize(UNINORM_NFC, (const uint8_t *)text, strlen(text) + 1, NULL, &size);
    const char *copy = normal ? arena_format(memory, "%s", (const char *)normal) : NULL;
    free(normal);
    return copy;
}

const char *usual_spelling(const importer *import, const char *name)
{
    if (!name || is_ascii(name))
        return name;
    const char *key = composed(name, import->model.memory);
    if (!key)
        return NULL;
    if (!node_member(import->spellings, key) && !node_put(import->spellings, key, new_text(name)))
        return NULL;
    /* A wrapper that defines both spellings means two terrains. */
    return node_member(import->wrapper_terrains.json, name)
               ? name
               : member_text(import->spellings, key, NULL);
}

/* A wrapper names things in its keys, and in the `terrain` of its rules and cells. */
static bool learn_within(const importer *import, const field *value)
{
    FOR_EACH_MEMBER (member, value) {
        const char *terrain = strcmp(member.key, "terrain") == 0 ? node_text(member.json) : NULL;
        if (!usual_spelling(import, terrain ? terrain : member.key) ||
            !learn_within(import, &member))
            return false;
    }
    FOR_EACH_ELEMENT (element, value) {
        if (!learn_within(import, &element))
            return false;
    }
    return true;
}

bool learn_spellings(importer *import, const field *document)
{
    import->spellings = new_object();
    return (import->spellings && learn_within(import, &import->wrapper_terrains) &&
            learn_within(import, document)) ||
           problem_out_of_memory(document->error);
}

const char *unique_name(const char *name, uint32_t id, name_set taken, arena *memory)
{
    if (!taken.has(taken.names, name))
        return name;
    const char *chosen = arena_format(memory, "%s#%u", name, id);
    /* Ids can repeat too: each tileset has its own, and some files give none. */
    for (size_t serial = taken.count; chosen && taken.has(taken.names, chosen); serial++)
        chosen = arena_format(memory, "%s#%u-%zu", name, id, serial);
    return chosen;
}
