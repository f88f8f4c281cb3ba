/* To add a format, write its map_reader and give it a row here. */
#include "format/formats.h"

#include "format/godot/godot.h"
#include "format/hexjson/hexjson.h"
#include "format/megamek/megamek.h"
#include "format/tiled/tiled.h"
#include "format/wesnoth/wesnoth.h"

typedef struct file_format {
    const char *extension;
    const map_reader *reader; /* NULL for hexmap's own documents */
    char opening;             /* the character that its files begin with; 0 if that varies */
    bool is_never_a_map;      /* folders pass it over, and loading it says what it is */
} file_format;

static const file_format formats[] = {
    {"json", NULL, .opening = '{'},
    {"tmj", &tiled_json_reader, .opening = '{'},
    {"tmx", &tiled_xml_reader, .opening = '<'},
    {"tsx", &tiled_xml_reader, .opening = '<', .is_never_a_map = true},
    {"tscn", &godot_reader, .opening = 0},
    {"tres", &godot_reader, .is_never_a_map = true},
    {"map", &wesnoth_reader, .opening = 0},
    {"board", &megamek_reader, .opening = 0},
    {"hexjson", &hexjson_reader, .opening = '{'},
};

static const file_format *format_by_extension(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

/* Standard input has no extension. What nothing recognizes is most likely a broken document. */
static const file_format *format_by_content(const map_source *source, text_span text)
{
    map_source quiet = {.path = source->path, .read_file = source->read_file};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const map_reader *reader = formats[i].reader;
        if (reader && reader->recognizes && reader->recognizes(&quiet, text))
            return &formats[i];
    }
    return &formats[0];
}

/* JSON and XML show what they are, and so load under any name. */
static const file_format *format_of(const map_source *source, text_span text)
{
    char opening = opening_character(text);
    for (size_t i = 0; opening && i < COUNT_OF(formats); i++)
        if (formats[i].opening == opening)
            return &formats[i];
    return strcmp(source->path, "-") == 0 ? format_by_content(source, text)
                                          : format_by_extension(source->path);
}

static bool fail_unknown_format(problem *error)
{
    problem_set(error, PROBLEM_BAD_MAP, NULL,
                "is of no known format; what can be read is a map document (.json)");
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (formats[i].reader && !formats[i].is_never_a_map)
            problem_set(error, PROBLEM_BAD_MAP, NULL, "%s, %s (.%s)", error->detail,
                        formats[i].reader->name, formats[i].extension);
    return false;
}

/* Several formats are saved as .json, so the members tell them apart. */
static const map_reader *reader_of_json(const char *path, const json_node *json)
{
    /* A whole map of one format may have a member that is a mark of another. */
    const map_reader *whole = reader_of_json_map(json);
    if (whole && whole->owns_json(json))
        return whole;
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const map_reader *reader = formats[i].reader;
        if (reader && reader->owns_json && reader->owns_json(json))
            return reader;
    }
    /* The extension's own reader is the one to say what such a file lacks. */
    const file_format *named = format_by_extension(path);
    return named && named->opening == '{' && !node_member(json, "format") ? named->reader : NULL;
}

bool has_map_extension(const char *path)
{
    const file_format *format = format_by_extension(path);
    return format && !format->is_never_a_map;
}

const map_reader *reader_of_shared_extension(const char *path)
{
    const file_format *format = format_by_extension(path);
    return format && format->reader && format->reader->recognizes ? format->reader : NULL;
}

const map_reader *reader_of_json_map(const json_node *json)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const map_reader *reader = formats[i].reader;
        if (reader && reader->is_json_map && reader->is_json_map(json))
            return reader;
    }
    return NULL;
}

static bool parse(parsed_file *file, text_span text, problem *error)
{
    const file_format *format = format_of(file->source, text);
    if (!format)
        return fail_unknown_format(error);
    if (format->reader && format->reader->parse) {
        file->reader = format->reader;
        file->content = file->reader->parse(text, error);
    } else {
        file->content = parse_json(text.start, text.length, error);
        file->reader = reader_of_json(file->source->path, file->content);
    }
    return file->content != NULL;
}

bool parse_map_text(parsed_file *file, writer *text, problem *error)
{
    text_span whole = {text->data, text->length};
    bool parsed = check_not_empty(whole, error) && parse(file, whole, error);
    writer_free(text);
    return parsed;
}

bool parse_map_file(parsed_file *file, problem *error)
{
    writer text = {0};
    if (file->source->read_file(file->source->path, MAP_FILE_MAX, &text, error))
        return parse_map_text(file, &text, error);
    writer_free(&text);
    return false;
}
