/* To add a format, write its map_reader and give it a row here. */
#include "format/formats.h"

#include "format/tiled/tiled.h"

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
};

static const file_format *format_by_extension(const char *path)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

/* The text counts for more than the extension, since standard input has none. */
static const file_format *format_of(const char *path, text_span text)
{
    char opening = opening_character(text);
    for (size_t i = 0; opening && i < COUNT_OF(formats); i++)
        if (formats[i].opening == opening)
            return &formats[i];
    return format_by_extension(path);
}

/* Several formats are saved as .json, so the members tell them apart. */
static const map_reader *reader_of_json(const json_node *json)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const map_reader *reader = formats[i].reader;
        if (reader && reader->owns_json && reader->owns_json(json))
            return reader;
    }
    return NULL;
}

bool has_map_extension(const char *path)
{
    const file_format *format = format_by_extension(path);
    return format && !format->is_never_a_map;
}

bool is_editor_map(const json_node *json)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const map_reader *reader = formats[i].reader;
        if (reader && reader->is_json_map && reader->is_json_map(json))
            return true;
    }
    return false;
}

static bool parse(parsed_file *file, text_span text, problem *error)
{
    const file_format *format = format_of(file->source->path, text);
    if (format && format->reader && format->reader->parse) {
        file->reader = format->reader;
        file->content = file->reader->parse(text, error);
    } else {
        file->content = parse_json(text.start, text.length, error);
        file->reader = reader_of_json(file->content);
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
