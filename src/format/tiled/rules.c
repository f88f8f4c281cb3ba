/* A wrapper's import rules: reading them, and matching tiles against them. */
#include "format/tiled/importer.h"
#include "format/tiled/property.h"

#include <fnmatch.h>
#include <stdio.h>

static bool is_pattern(const json_t *value)
{
    return json_is_string(value) || json_is_number(value) || json_is_boolean(value);
}

/* Appends the pattern as text. */
static bool read_pattern(const field *value, arena *pool, json_t *patterns)
{
    if (!is_pattern(value->json))
        return field_expected(value, "a pattern such as \"Forest*\", a number, true or false, or a "
                                     "list of those; reach into a class with dots, as in \"a.b\"");
    return json_array_append_new(patterns, json_string(property_text(value->json, pool))) == 0 ||
           problem_out_of_memory(value->error);
}

static bool read_patterns(const field *value, arena *pool, json_t *patterns)
{
    if (!json_is_array(value->json))
        return read_pattern(value, pool, patterns);
    for (size_t i = 0; i < json_array_size(value->json); i++) {
        field pattern = field_element(value, i);
        if (!read_pattern(&pattern, pool, patterns))
            return false;
    }
    return true;
}

/* Leaves each key with a list of patterns as text. */
static bool read_when(const field *when, arena *pool, import_rule *rule)
{
    if (!json_is_object(when->json))
        return field_expected(when, "what to match, such as {\"layer\": \"Walls\"}");
    rule->when = json_object();
    const char *key;
    json_t *json;
    json_object_foreach (when->json, key, json) {
        field value = field_child(when, key, json);
        json_t *patterns = json_array();
        if (json_object_set_new(rule->when, key, patterns) != 0)
            return problem_out_of_memory(when->error);
        if (!read_patterns(&value, pool, patterns))
            return false;
    }
    return true;
}

static bool read_rule(const field *value, arena *pool, import_rule *rule)
{
    static const char *const known[] = {"when", "terrain", "elevation", NULL};
    field when = field_member(value, "when");
    field elevation = field_member(value, "elevation");
    int32_t level = 0;
    if (!read_object(value, known) || !read_when(&when, pool, rule) ||
        !optional_text(value, "terrain", &rule->terrain_name) ||
        !optional_int32(value, "elevation", INT16_MIN, INT16_MAX, &level))
        return false;
    rule->sets_terrain = json_object_get(value->json, "terrain") != NULL;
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
    import->rule_terrains = json_object();
    import->rules = tiled_allocate(&import->map, import->rule_count, sizeof *import->rules);
    for (size_t i = 0; import->rules && i < import->rule_count; i++) {
        field rule = field_element(list, i);
        if (!read_rule(&rule, import->map.pool, &import->rules[i]))
            return false;
        const char *name = import->rules[i].terrain_name;
        if (name && json_object_set(import->rule_terrains, name, json_true()) != 0)
            return problem_out_of_memory(list->error);
    }
    return import->rules != NULL;
}

/* A tile, with the texts that rules compare. */
typedef struct subject {
    const tile *used;
    char id[12];
    const char *numbered_name; /* what its terrain is called if another has the plain name */
    json_t *texts;             /* of the properties asked for so far */
    bool out_of_memory;
} subject;

static const char *property_of(subject *about, const char *key, arena *pool)
{
    json_t *text = json_object_get(about->texts, key);
    json_t *value = text ? NULL : find_nested_property(about->used->properties, key);
    if (value) {
        text = json_string(property_text(value, pool));
        about->out_of_memory |= json_object_set_new(about->texts, key, text) != 0;
    }
    return json_string_value(text);
}

static const char *text_of(subject *about, const char *key, arena *pool)
{
    const tile *used = about->used;
    const char *const built_in[][2] = {{"name", used->name},
                                       {"kind", used->kind[0] ? used->kind : NULL},
                                       {"layer", used->layer->name},
                                       {"tileset", used->tileset->name},
                                       {"id", about->id}};
    for (size_t i = 0; i < COUNT_OF(built_in); i++)
        if (strcmp(key, built_in[i][0]) == 0)
            return built_in[i][1];
    return property_of(about, key, pool);
}

static bool key_matches(subject *about, const char *key, const json_t *patterns, arena *pool)
{
    const char *text = text_of(about, key, pool);
    for (size_t i = 0; text && i < json_array_size(patterns); i++) {
        const char *pattern = json_string_value(json_array_get(patterns, i));
        if (fnmatch(pattern, text, 0) == 0 ||
            (strcmp(key, "name") == 0 && strcmp(pattern, about->numbered_name) == 0))
            return true;
    }
    return false;
}

static bool rule_matches(subject *about, const import_rule *rule, arena *pool)
{
    const char *key;
    json_t *patterns;
    json_object_foreach (rule->when, key, patterns) {
        if (!key_matches(about, key, patterns, pool))
            return false;
    }
    return true;
}

bool match_rules(importer *import, tile *used)
{
    used->rule = NO_RULE;
    if (import->rule_count == 0)
        return true;
    subject about = {.used = used, .texts = json_object()};
    snprintf(about.id, sizeof about.id, "%u", used->gid - used->tileset->first_gid);
    about.numbered_name = json_string_value(json_sprintf("%s#%s", used->name, about.id));
    about.out_of_memory = !about.numbered_name;
    for (size_t i = 0; i < import->rule_count && !about.out_of_memory; i++) {
        import_rule *rule = &import->rules[i];
        bool matters = used->rule == NO_RULE || !rule->matched;
        if (matters && rule_matches(&about, rule, import->map.pool)) {
            rule->matched = true;
            used->rule = used->rule == NO_RULE ? (uint16_t)i : used->rule;
        }
    }
    return !about.out_of_memory || problem_out_of_memory(import->map.error);
}
