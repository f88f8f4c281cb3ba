/* Reads a wrapper's import rules, and matches tiles against their shell-style patterns. */
#include "format/import/importer.h"
#include "format/import/property.h"
#include "json/build.h"

#include <fnmatch.h>
#include <stdio.h>

static bool is_pattern(const json_node *value)
{
    return node_is(value, NODE_TEXT) || node_is(value, NODE_NUMBER) || node_is(value, NODE_BOOLEAN);
}

/* Appends the pattern as text. */
static bool read_pattern(const field *value, arena *memory, json_node *patterns)
{
    if (!is_pattern(value->json))
        return field_expected(value, "a pattern such as \"Forest*\", a number, true or false, or a "
                                     "list of those; reach into a class with dots, as in \"a.b\"");
    const char *text = property_text(value->json, memory);
    return (text && node_append(patterns, new_text(composed(text, memory)))) ||
           problem_out_of_memory(value->error);
}

static bool read_patterns(const field *value, arena *memory, json_node *patterns)
{
    if (!field_is(value, NODE_LIST))
        return read_pattern(value, memory, patterns);
    FOR_EACH_ELEMENT (pattern, value) {
        if (!read_pattern(&pattern, memory, patterns))
            return false;
    }
    return true;
}

static bool read_when(const field *when, arena *memory, import_rule *rule)
{
    if (!field_is(when, NODE_OBJECT))
        return field_expected(when, "what to match, such as {\"layer\": \"Walls\"}");
    rule->when = new_object();
    FOR_EACH_MEMBER (value, when) {
        json_node *patterns = new_list();
        const char *key = composed(value.key, memory);
        if (!key || !node_put(rule->when, key, patterns))
            return problem_out_of_memory(when->error);
        if (!read_patterns(&value, memory, patterns))
            return false;
    }
    return true;
}

static bool read_rule(const field *value, arena *memory, import_rule *rule)
{
    static const char *const known[] = {"when", "terrain", "elevation", NULL};
    field when = field_member(value, "when");
    field elevation = field_member(value, "elevation");
    int32_t level = 0;
    if (!read_object(value, known) || !read_when(&when, memory, rule) ||
        !optional_text(value, "terrain", &rule->terrain_name) ||
        !optional_int32(value, "elevation", INT16_MIN, INT16_MAX, &level))
        return false;
    rule->sets_terrain = node_member(value->json, "terrain") != NULL;
    rule->sets_elevation = !field_is_absent(&elevation);
    rule->elevation = (int16_t)level;
    return true;
}

bool read_rules(importer *import, const field *list)
{
    if (!field_is_absent(list) && !read_array(list, &import->rule_count))
        return false;
    if (import->rule_count > RULES_MAX)
        return field_expected(list, "at most %d rules", RULES_MAX);
    import->rule_terrains = new_object();
    import->rules = model_allocate(&import->model, import->rule_count, sizeof *import->rules);
    for (size_t i = 0; import->rules && i < import->rule_count; i++) {
        field rule = field_element(list, i);
        if (!read_rule(&rule, import->model.memory, &import->rules[i]))
            return false;
        const char *name = import->rules[i].terrain_name;
        if (!name)
            continue;
        name = import->rules[i].terrain_name = usual_spelling(import, name);
        if (!name || !node_put(import->rule_terrains, name, new_null()))
            return problem_out_of_memory(list->error);
    }
    return import->rules != NULL;
}

/* A tile, with the texts that rules compare. Their accents are composed, as the patterns' are. */
typedef struct tile_texts {
    const char *name, *kind, *layer, *tileset, *image;
    char id[12];
    json_node *values;     /* its properties */
    json_node *properties; /* those that rules have asked for so far, as text */
    bool out_of_memory;
} tile_texts;

static const char *compose_for(tile_texts *texts, const char *text, arena *memory)
{
    const char *result = text ? composed(text, memory) : NULL;
    texts->out_of_memory |= text && !result;
    return result;
}

/* NULL when out of memory. */
static json_node *with_composed_keys(json_node *value, arena *memory)
{
    if (node_member_count(value) == 0)
        return value;
    json_node *copy = new_object();
    field all = field_root(value, NULL);
    FOR_EACH_MEMBER (member, &all) {
        const char *key = composed(member.key, memory);
        if (!key || !node_put(copy, key, with_composed_keys(member.json, memory)))
            return NULL;
    }
    return copy;
}

static tile_texts texts_of(const used_tile *used, arena *memory)
{
    tile_texts texts = {.values = with_composed_keys(used->tile.properties, memory),
                        .properties = new_object()};
    texts.name = compose_for(&texts, used->terrain_name, memory);
    texts.kind = compose_for(&texts, used->tile.class_name, memory);
    texts.layer = compose_for(&texts, used->layer->name, memory);
    texts.tileset = compose_for(&texts, used->tile.tileset, memory);
    texts.image = compose_for(&texts, used->tile.image, memory);
    snprintf(texts.id, sizeof texts.id, "%u", used->tile.id);
    texts.out_of_memory |= used->tile.properties && !texts.values;
    return texts;
}

static const char *property_of(tile_texts *texts, const char *key, arena *memory)
{
    json_node *text = node_member(texts->properties, key);
    json_node *value = text ? NULL : find_nested_property(texts->values, key);
    if (value) {
        text = new_text(compose_for(texts, property_text(value, memory), memory));
        texts->out_of_memory |= !node_put(texts->properties, key, text);
    }
    return node_text(text);
}

static const char *text_of(tile_texts *texts, const char *key, arena *memory)
{
    const char *const built_in[][2] = {{"name", texts->name},
                                       {"kind", texts->kind},
                                       {"layer", texts->layer},
                                       {"tileset", texts->tileset},
                                       {"id", texts->id}};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (strcmp(key, built_in[i][0]) == 0)
            return built_in[i][1];
    return property_of(texts, key, memory);
}

/* A text always matches itself, even with a backslash in it, as Wesnoth's bridges have. */
static bool text_matches(const char *pattern, const char *text)
{
    return text && (strcmp(pattern, text) == 0 || fnmatch(pattern, text, 0) == 0);
}

static bool image_matches(const char *pattern, const char *path)
{
    return path && (text_matches(pattern, path) || text_matches(pattern, basename(path)));
}

/* Whether it is "name#id", which the tile's terrain is called if another has the plain name. */
static bool is_numbered_name(const char *pattern, const tile_texts *texts)
{
    const char *mark = strrchr(pattern, '#');
    return mark && strcmp(mark + 1, texts->id) == 0 && pattern + strlen(texts->name) == mark &&
           starts_with(pattern, texts->name);
}

static bool key_matches(tile_texts *texts, const char *key, const json_node *patterns,
                        arena *memory)
{
    const char *text = text_of(texts, key, memory);
    for (size_t i = 0; i < node_element_count(patterns); i++) {
        const char *pattern = node_text(node_element(patterns, i));
        if (text_matches(pattern, text) ||
            (strcmp(key, "name") == 0 && is_numbered_name(pattern, texts)) ||
            (strcmp(key, "image") == 0 && image_matches(pattern, texts->image)))
            return true;
    }
    return false;
}

static bool rule_matches(tile_texts *texts, const import_rule *rule, arena *memory)
{
    field when = field_root(rule->when, NULL);
    FOR_EACH_MEMBER (patterns, &when) {
        if (!key_matches(texts, patterns.key, patterns.json, memory))
            return false;
    }
    return true;
}

bool match_rules(importer *import, used_tile *used)
{
    used->rule = NO_RULE;
    if (import->rule_count == 0)
        return true;
    tile_texts texts = texts_of(used, import->model.memory);
    for (size_t i = 0; i < import->rule_count && !texts.out_of_memory; i++) {
        import_rule *rule = &import->rules[i];
        bool matters = used->rule == NO_RULE || !rule->matched;
        if (matters && rule_matches(&texts, rule, import->model.memory)) {
            rule->matched = true;
            used->rule = used->rule == NO_RULE ? (uint16_t)i : used->rule;
        }
    }
    return !texts.out_of_memory || problem_out_of_memory(import->model.error);
}
