/*
 * Parses Tiled's XML with expat, into the tree that Tiled's JSON would give. A layer's tiles come
 * out as text in CSV or base64. The object of a member or an item has its line.
 */
#include "base/writer.h"
#include "format/import/property.h"
#include "format/tiled/parser.h"
#include "json/build.h"

#include <expat.h>
#include <math.h>
#include <stdlib.h>

enum {
    DEPTH_MAX = 100,
    PIECE_SIZE = 4 * 1024 * 1024 /* fed at a time, since expat copies what it is given */
};

typedef struct xml_reader xml_reader;

/* How to read one kind of element. An element with no rule is skipped, with all inside it. */
typedef struct element_rule {
    const char *name;
    const char *parents; /* where it may stand: names, each with a space on both sides */
    const char *key;     /* its place in the parent's object */
    const char *type;    /* what Tiled's JSON calls it */
    void (*start)(xml_reader *, const char **attributes);
    void (*end)(xml_reader *);
} element_rule;

typedef struct element {
    const element_rule *rule;
    json_node *object; /* where its children go */
} element;

struct xml_reader {
    XML_Parser parser;
    element stack[DEPTH_MAX + 1];
    element *top;
    size_t skipped; /* how deep inside an unused element */
    writer text;    /* gathered for the innermost element whose rule has an `end` */
    problem *error;
    bool failed;
};

/* Ends the parse with a problem. A NULL reason means that memory ran out. */
static void stop(xml_reader *reader, const char *why)
{
    if (reader->failed)
        return;
    if (why)
        problem_set(reader->error, PROBLEM_BAD_MAP, NULL, "line %lu: %s",
                    XML_GetCurrentLineNumber(reader->parser), why);
    else
        problem_out_of_memory(reader->error);
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static json_node *put(xml_reader *reader, json_node *object, const char *key, json_node *value)
{
    if (node_put(object, key, value))
        return value;
    stop(reader, NULL);
    return NULL;
}

static void append(xml_reader *reader, json_node *object, const char *key, json_node *value)
{
    json_node *list = node_member(object, key);
    if (!node_is(list, NODE_LIST))
        list = put(reader, object, key, new_list());
    if (!node_append(list, value))
        stop(reader, NULL);
}

static const char *attribute(const char **attributes, const char *name)
{
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return NULL;
}

static bool is_among(const char *name, const char *names)
{
    size_t length = strlen(name);
    for (const char *at = names; length > 0 && (at = strstr(at + 1, name));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

/* Text that is not a number stays text, so that reading the tree refuses it by name. */
static json_node *number_or_text(const char *text)
{
    double number;
    return parse_number(text, &number) ? new_real(number) : new_text(text);
}

static json_node *make_object(xml_reader *reader, const char **attributes)
{
    static const char numeric[] = " x y width height id gid firstgid rotation offsetx offsety "
                                  "tilewidth tileheight hexsidelength infinite ";
    json_node *object = new_object();
    for (; *attributes; attributes += 2)
        put(reader, object, attributes[0],
            is_among(attributes[0], numeric) ? number_or_text(attributes[1])
                                             : new_text(attributes[1]));
    put(reader, object, XML_LINE_KEY,
        new_integer((int64_t)XML_GetCurrentLineNumber(reader->parser)));
    if (reader->top->rule->type)
        put(reader, object, "type", new_text(reader->top->rule->type));
    return reader->top->object = object;
}

static void start_member(xml_reader *reader, const char **attributes)
{
    put(reader, reader->top[-1].object, reader->top->rule->key, make_object(reader, attributes));
}

static void start_item(xml_reader *reader, const char **attributes)
{
    append(reader, reader->top[-1].object, reader->top->rule->key, make_object(reader, attributes));
}

static json_node *take_text(xml_reader *reader)
{
    writer *text = &reader->text;
    json_node *taken =
        text->failed ? NULL : new_text_from_span((text_span){text->data, text->length});
    text->length = 0;
    return taken;
}

/* In Tiled's JSON, the attributes of <data> are members of the layer. */
static void start_data(xml_reader *reader, const char **attributes)
{
    for (; *attributes; attributes += 2)
        if (is_among(attributes[0], " encoding compression "))
            put(reader, reader->top->object, attributes[0], new_text(attributes[1]));
}

static void end_data(xml_reader *reader)
{
    put(reader, reader->top->object, "data", take_text(reader));
}

/* Tiles written as elements are turned into CSV. */
static void start_placed_tile(xml_reader *reader, const char **attributes)
{
    const char *gid = attribute(attributes, "gid");
    gid = gid ? gid : "0";
    write_bytes(&reader->text, gid, strlen(gid));
    write_bytes(&reader->text, ",", 1);
}

static void start_image(xml_reader *reader, const char **attributes)
{
    const char *source = attribute(attributes, "source");
    if (source)
        put(reader, reader->top->object, "image", new_text(source));
    const char *width = attribute(attributes, "width");
    const char *height = attribute(attributes, "height");
    if (width && height) {
        put(reader, reader->top->object, "imagewidth", number_or_text(width));
        put(reader, reader->top->object, "imageheight", number_or_text(height));
    }
}

static void start_points(xml_reader *reader, const char **attributes)
{
    const char *at = attribute(attributes, "points");
    while (at && *(at += strspn(at, " ")) && !reader->failed) {
        char *comma;
        char *end = NULL;
        double x = strtod(at, &comma);
        double y = comma != at && *comma == ',' ? strtod(comma + 1, &end) : NAN;
        if (!isfinite(x) || !isfinite(y) || end == comma + 1)
            stop(reader, "points must be pairs of numbers, such as \"0,0 16,8\"");
        else
            append(reader, reader->top->object, reader->top->rule->key,
                   OBJECT_OF({"x", new_real(x)}, {"y", new_real(y)}));
        at = end;
    }
}

static bool holds_members(const element *owner)
{
    return is_among(owner->rule->name, " property item ");
}

/* The members of a class are an object, and other properties a list. */
static void start_properties(xml_reader *reader, const char **attributes)
{
    (void)attributes;
    reader->top->object = put(reader, reader->top->object, "properties",
                              holds_members(reader->top - 1) ? new_object() : new_list());
}

static void start_property(xml_reader *reader, const char **attributes)
{
    reader->top->object = new_object();
    for (; *attributes; attributes += 2)
        put(reader, reader->top->object, attributes[0], new_text(attributes[1]));
}

static json_node *property_value(xml_reader *reader, json_node *property)
{
    const char *type = tiled_text(property, "type", "string");
    if (strcmp(type, "class") == 0) {
        json_node *members = node_member(property, "properties");
        return members ? members : new_object();
    }
    if (strcmp(type, "list") == 0) {
        json_node *items = node_member(property, "items");
        return items ? items : new_list();
    }
    json_node *value = node_member(property, "value");
    value = value ? value : take_text(reader); /* text of several lines */
    const char *text = node_text(value);
    if (text && strcmp(type, "bool") == 0 && (!strcmp(text, "true") || !strcmp(text, "false")))
        return new_boolean(text[0] == 't');
    return text && is_among(type, " int float object ") ? number_or_text(text) : value;
}

static void end_property(xml_reader *reader)
{
    json_node *property = reader->top->object;
    json_node *siblings = reader->top[-1].object;
    json_node *value = put(reader, property, "value", property_value(reader, property));
    if (node_is(siblings, NODE_OBJECT))
        put(reader, siblings, tiled_text(property, "name", ""), value);
    else if (!node_append(siblings, property))
        stop(reader, NULL);
}

static void end_list_item(xml_reader *reader)
{
    put(reader, reader->top->object, "value", property_value(reader, reader->top->object));
}

static const element_rule root_rule = {.name = "root"};

static const element_rule rules[] = {
    {"tile", " data chunk ", NULL, NULL, start_placed_tile, NULL},
    {"map", " root ", "root", "map", start_member, NULL},
    {"tileset", " root ", "root", "tileset", start_member, NULL},
    {"template", " root ", "root", "template", start_member, NULL},
    {"tileset", " map ", "tilesets", NULL, start_item, NULL},
    {"tileset", " template ", "tileset", NULL, start_member, NULL},
    {"tileoffset", " tileset ", "tileoffset", NULL, start_member, NULL},
    {"tile", " tileset ", "tiles", NULL, start_item, NULL},
    {"image", " tile ", NULL, NULL, start_image, NULL},
    {"layer", " map group ", "layers", "tilelayer", start_item, NULL},
    {"objectgroup", " map group ", "layers", "objectgroup", start_item, NULL},
    {"group", " map group ", "layers", "group", start_item, NULL},
    {"data", " layer ", NULL, NULL, start_data, end_data},
    {"chunk", " data ", "chunks", NULL, start_item, end_data},
    {"object", " objectgroup ", "objects", NULL, start_item, NULL},
    {"object", " template ", "object", NULL, start_member, NULL},
    {"polyline", " object ", "polyline", NULL, start_points, NULL},
    {"polygon", " object ", "polygon", NULL, start_points, NULL},
    {"properties", " tile object property item ", NULL, NULL, start_properties, NULL},
    {"property", " properties ", NULL, NULL, start_property, end_property},
    {"item", " property item ", "items", NULL, start_item, end_list_item},
};

static const element_rule *find_rule(const char *name, const char *parent)
{
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (rules[i].name[0] == name[0] && strcmp(rules[i].name, name) == 0 &&
            is_among(parent, rules[i].parents))
            return &rules[i];
    return NULL;
}

static void on_start(void *context, const char *name, const char **attributes)
{
    xml_reader *reader = context;
    const element_rule *rule = reader->skipped ? NULL : find_rule(name, reader->top->rule->name);
    if ((size_t)(reader->top - reader->stack) + reader->skipped >= DEPTH_MAX)
        stop(reader, "elements nest more than 100 deep; use fewer levels of groups or classes");
    else if (!rule && reader->top == reader->stack)
        stop(reader, "this XML is not Tiled's; a map begins with <map>, and a tileset <tileset>");
    if (reader->failed)
        return;
    if (!rule) {
        reader->skipped++;
        return;
    }
    reader->top[1] = (element){rule, reader->top->object};
    reader->top++;
    if (rule->end)
        reader->text.length = 0;
    rule->start(reader, attributes);
}

static void on_end(void *context, const char *name)
{
    xml_reader *reader = context;
    (void)name;
    if (reader->failed)
        return;
    if (reader->skipped) {
        reader->skipped--;
        return;
    }
    if (reader->top->rule->end)
        reader->top->rule->end(reader);
    reader->top--;
}

static void on_text(void *context, const char *text, int length)
{
    xml_reader *reader = context;
    if (!reader->skipped && reader->top->rule->end)
        write_bytes(&reader->text, text, (size_t)length);
}

/* Old maps name an outside DTD, which is never fetched. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_declarations)
{
    (void)name, (void)system, (void)public;
    if (has_declarations)
        stop(context, "the DOCTYPE declares XML entities or defaults, which can expand without "
                      "limit and which Tiled never writes; remove it");
}

static void fail_syntax(xml_reader *reader)
{
    enum XML_Error code = XML_GetErrorCode(reader->parser);
    bool cut_off = code == XML_ERROR_NO_ELEMENTS || code == XML_ERROR_UNCLOSED_TOKEN;
    if (code == XML_ERROR_NO_MEMORY)
        problem_out_of_memory(reader->error);
    else
        problem_set(reader->error, PROBLEM_BAD_MAP, NULL,
                    "line %lu, column %lu: bad XML: %s; mend it, or save it again from Tiled",
                    XML_GetCurrentLineNumber(reader->parser),
                    XML_GetCurrentColumnNumber(reader->parser) + 1,
                    cut_off ? "the file is cut off" : XML_ErrorString(code));
}

static bool feed(xml_reader *reader, const char *text, size_t length)
{
    for (;; text += PIECE_SIZE, length -= PIECE_SIZE) {
        bool last = length <= PIECE_SIZE;
        if (XML_Parse(reader->parser, text, last ? (int)length : PIECE_SIZE, last) != XML_STATUS_OK)
            return false;
        if (last)
            return true;
    }
}

json_node *tiled_parse_xml(text_span text, problem *error)
{
    xml_reader reader = {.parser = XML_ParserCreate(NULL), .error = error};
    if (!reader.parser) {
        problem_out_of_memory(error);
        return NULL;
    }
    reader.stack[0] = (element){&root_rule, new_object()};
    reader.top = reader.stack;
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool parsed = feed(&reader, text.start, text.length);
    if (!parsed && !reader.failed)
        fail_syntax(&reader);
    XML_ParserFree(reader.parser);
    writer_free(&reader.text);
    return parsed ? node_member(reader.stack[0].object, "root") : NULL;
}
