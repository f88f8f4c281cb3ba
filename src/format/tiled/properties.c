/*
 * Turns Tiled's properties into plain JSON, with what they inherit. Tiled saves the members of a
 * class only in the project's file, and in a map only the values that differ from those.
 */
#include "format/tiled/parser.h"
#include "json/build.h"

enum {
    DEPTH_MAX = 100 /* of classes and lists inside each other */
};

/* The values and classes that are being filled in, from the innermost out. */
typedef struct class_chain {
    const json_node *definition; /* NULL for a value */
    const struct class_chain *outer;
} class_chain;

static bool check_depth(const map_model *model, const class_chain *chain)
{
    size_t depth = 0;
    for (; chain; chain = chain->outer)
        depth++;
    return depth < DEPTH_MAX ||
           problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                       "classes and lists nest more than %d deep; use fewer levels", DEPTH_MAX);
}

static json_node *checked(const map_model *model, json_node *made)
{
    if (!made)
        problem_out_of_memory(model->error);
    return made;
}

/* A class that two projects define differently is kept as null, and refused only if it is used. */
static bool read_project(const map_model *model, const char *path, json_node *classes)
{
    json_node *project = tiled_read_side_file(model, "", path);
    field types = field_root(node_member(project, "propertyTypes"), NULL);
    FOR_EACH_ELEMENT (type, &types) {
        const char *name = member_text(type.json, "name", "");
        json_node *members = node_member(type.json, "members");
        json_node *earlier = node_member(classes, name);
        bool differs = earlier && !nodes_equal(node_member(earlier, "members"), members);
        if (members && !node_put(classes, name, differs ? new_null() : type.json))
            return problem_out_of_memory(model->error);
    }
    return project != NULL;
}

static bool read_projects(const map_model *model)
{
    tiled_map *map = model->content;
    const map_source *source = model->source;
    text_list paths = {0};
    map->classes = checked(model, new_object());
    bool valid =
        map->classes && (!source->find_above ||
                         source->find_above(source->path, "tiled-project", &paths, model->error));
    for (size_t i = 0; valid && i < paths.count; i++)
        valid = read_project(model, paths.items[i], map->classes);
    map->has_project = paths.count > 0;
    text_list_free(&paths);
    return valid;
}

/* The definition is NULL if there is none. */
static bool find_class(const map_model *model, const char *name, json_node **definition)
{
    const tiled_map *map = model->content;
    if (name && !map->classes && !read_projects(model))
        return false;
    *definition = name ? node_member(map->classes, name) : NULL;
    return !node_is(*definition, NODE_NULL) ||
           problem_set(model->error, PROBLEM_BAD_MAP, NULL,
                       "two .tiled-project files in one folder give the class \"%.100s\" different "
                       "members; move away the one that is not this map's",
                       name);
}

/* Adds to `own`, at every depth, what only `inherited` has. Its own members stay first. */
static bool inherit(json_node *own, json_node *inherited)
{
    field all = field_root(inherited, NULL);
    FOR_EACH_MEMBER (member, &all) {
        json_node *given = node_member(own, member.key);
        if (!given && !node_put(own, member.key, member.json))
            return false;
        if (node_is(given, NODE_OBJECT) && !inherit(given, member.json))
            return false;
    }
    return true;
}

static json_node *typed_value(const map_model *model, const json_node *property,
                              const class_chain *chain);

/* Everything is copied, so that the limit on memory also bounds classes that hold each other. */
static json_node *plain_value(const map_model *model, json_node *value, const class_chain *chain)
{
    if (node_is(value, NODE_TEXT))
        return checked(model, new_text_from_span(node_span(value)));
    if (!node_is(value, NODE_LIST) && !node_is(value, NODE_OBJECT))
        return value;
    if (!check_depth(model, chain))
        return NULL;
    const class_chain inner = {NULL, chain};
    json_node *copy = checked(model, node_is(value, NODE_LIST) ? new_list() : new_object());
    field all = field_root(value, NULL);
    FOR_EACH_ELEMENT (item, &all) {
        json_node *plain = node_member(item.json, "value") ? typed_value(model, item.json, &inner)
                                                           : plain_value(model, item.json, &inner);
        if (!plain || !(node_append(copy, plain) || problem_out_of_memory(model->error)))
            return NULL;
    }
    FOR_EACH_MEMBER (member, &all) {
        json_node *plain = plain_value(model, member.json, &inner);
        if (!plain || !(node_put(copy, member.key, plain) || problem_out_of_memory(model->error)))
            return NULL;
    }
    return copy;
}

static json_node *values_by_name(const map_model *model, json_node *list, const class_chain *chain)
{
    json_node *by_name = checked(model, new_object());
    field all = field_root(list, NULL);
    FOR_EACH_ELEMENT (property, &all) {
        if (!node_member(property.json, "value"))
            continue;
        const char *name = member_text(property.json, "name", "");
        json_node *value = typed_value(model, property.json, chain);
        if (!value || !(node_put(by_name, name, value) || problem_out_of_memory(model->error)))
            return NULL;
    }
    return by_name;
}

/* A class that holds itself is filled in once. */
static bool add_members(const map_model *model, json_node *own, const json_node *definition,
                        const class_chain *chain)
{
    for (const class_chain *link = chain; link; link = link->outer)
        if (link->definition == definition)
            return true;
    json_node *members = values_by_name(model, node_member(definition, "members"),
                                        &(class_chain){definition, chain});
    return members && (inherit(own, members) || problem_out_of_memory(model->error));
}

/* The value of a property, a member or a list's item. Projects spell the type's key their way. */
static json_node *typed_value(const map_model *model, const json_node *property,
                              const class_chain *chain)
{
    json_node *value = plain_value(model, node_member(property, "value"), chain);
    if (!node_is(value, NODE_OBJECT))
        return value;
    const char *name =
        tiled_text(property, "propertytype", tiled_text(property, "propertyType", NULL));
    json_node *definition;
    bool valid = find_class(model, name, &definition) &&
                 (!definition || add_members(model, value, definition, chain));
    return valid ? value : NULL;
}

json_node *properties_by_name(const map_model *model, json_node *properties)
{
    return node_is(properties, NODE_OBJECT) ? plain_value(model, properties, NULL)
                                            : values_by_name(model, properties, NULL);
}

static bool can_be_used_as(const json_node *definition, const char *use)
{
    field uses = field_root(node_member(definition, "useAs"), NULL);
    FOR_EACH_ELEMENT (allowed, &uses) {
        if (field_is(&allowed, NODE_TEXT) && strcmp(node_text(allowed.json), use) == 0)
            return true;
    }
    return definition && !uses.json;
}

json_node *with_class_members(const map_model *model, json_node *own, const char *class_name,
                              const char *use)
{
    json_node *definition;
    if (!own || !find_class(model, class_name, &definition))
        return NULL;
    return !can_be_used_as(definition, use) || add_members(model, own, definition, NULL) ? own
                                                                                         : NULL;
}
