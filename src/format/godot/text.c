/*
 * Splits Godot's text format into sections and values. A value can span lines, so it ends only
 * outside all strings and brackets.
 */
#include "format/godot/text.h"

#include "format/import/model.h"
#include "format/parsing/lines.h"
#include "json/build.h"

typedef struct scanner {
    const char *start, *at, *end;
    char line_end;
    problem *error;
} scanner;

static bool fail_here(const scanner *text, const char *complaint)
{
    size_t line = 1;
    for (const char *at = text->start; at < text->at; at++)
        line += *at == text->line_end;
    return problem_set(text->error, PROBLEM_BAD_MAP, NULL,
                       "line %zu: %s; mend any merge conflict, and save it again from Godot", line,
                       complaint);
}

static bool is_next(const scanner *text, const char *characters)
{
    return text->at < text->end && *text->at && strchr(characters, *text->at);
}

static void skip_any(scanner *text, const char *characters)
{
    while (is_next(text, characters))
        text->at++;
}

static void skip_blanks_and_comments(scanner *text)
{
    for (skip_any(text, " \t\r\n"); is_next(text, ";"); skip_any(text, " \t\r\n"))
        while (text->at < text->end && *text->at != text->line_end)
            text->at++;
}

/* The quote that closes a string, which has an even number of backslashes before it; or NULL. */
static const char *closing_quote(const char *opening, const char *end)
{
    for (const char *at = opening; (at = memchr(at + 1, '"', (size_t)(end - at - 1)));) {
        const char *escapes = at;
        while (escapes[-1] == '\\')
            escapes--;
        if ((at - escapes) % 2 == 0)
            return at;
    }
    return NULL;
}

/* Takes the text up to one of `stops`, or the line's end, that is in no string or brackets. */
static bool take_until(scanner *text, const char *stops, text_span *taken)
{
    static const bool nests[256] = {['"'] = true, ['('] = true, [')'] = true, ['['] = true,
                                    [']'] = true, ['{'] = true, ['}'] = true};
    size_t depth = 0;
    const char *at = text->at;
    for (; at < text->end; at++) {
        if (depth == 0 && (*at == text->line_end || strchr(stops, *at)))
            break;
        if (!nests[(uint8_t)*at])
            continue;
        if (*at == '"' && !(at = closing_quote(at, text->end)))
            return fail_here(text, "a string is not closed");
        if (*at == '(' || *at == '[' || *at == '{')
            depth++;
        else if (*at != '"' && depth > 0)
            depth--;
    }
    if (depth > 0)
        return fail_here(text, "a bracket is not closed");
    *taken = span_trimmed((text_span){text->at, (size_t)(at - text->at)});
    text->at = at;
    return true;
}

static bool read_pair(scanner *text, const char *stops, json_node *pairs)
{
    text_span key = {"", 0};
    text_span value = {"", 0};
    if (!take_until(text, "=", &key))
        return false;
    if (!is_next(text, "="))
        return fail_here(text, "expected KEY = VALUE");
    text->at++;
    skip_any(text, " \t");
    if (!take_until(text, stops, &value))
        return false;
    if (key.length >= 2 && key.start[0] == '"')
        key = (text_span){key.start + 1, key.length - 2};
    if (!is_plain_text(key))
        return fail_here(text, "a key is not UTF-8");
    return node_put_by_span(pairs, key, new_text_from_span(value)) ||
           problem_out_of_memory(text->error);
}

static bool read_heading(scanner *text, godot_section *section)
{
    text_span tag = {"", 0};
    text->at++;
    if (!take_until(text, " ]", &tag))
        return false;
    section->tag = node_text(new_text_from_span(tag));
    section->attributes = new_object();
    section->values = new_object();
    if (!section->tag || !section->attributes || !section->values)
        return problem_out_of_memory(text->error);
    for (skip_any(text, " \t\r\n"); !is_next(text, "]"); skip_any(text, " \t\r\n"))
        if (!read_pair(text, " ]", section->attributes))
            return false;
    text->at++;
    return (godot_string(node_member(section->attributes, "name"), &section->name) &&
            godot_string(node_member(section->attributes, "parent"), &section->parent) &&
            godot_string(node_member(section->attributes, "type"), &section->type) &&
            godot_string(node_member(section->attributes, "path"), &section->path)) ||
           problem_out_of_memory(text->error);
}

static bool index_section(godot_file *file, godot_section *section, problem *error)
{
    if (strcmp(section->tag, "resource") == 0)
        file->resource = section;
    key_table *table = strcmp(section->tag, "ext_resource") == 0   ? &file->external
                       : strcmp(section->tag, "sub_resource") == 0 ? &file->internal
                                                                   : NULL;
    text_span id = godot_quoted(node_member(section->attributes, "id"));
    return !table || !id.start || key_table_put_by_span(table, id, section, error);
}

static bool read_section(scanner *text, godot_section *section)
{
    const char *start = text->at;
    if (!read_heading(text, section) || !index_section(section->file, section, text->error))
        return false;
    for (skip_blanks_and_comments(text); text->at < text->end && *text->at != '[';
         skip_blanks_and_comments(text))
        if (!read_pair(text, ";", section->values))
            return false;
    section->length = (size_t)(text->at - start);
    return true;
}

static scanner start_scanning(text_span text, problem *error)
{
    text = span_without_byte_order_mark(text);
    scanner start = {text.start, text.start, text.start + text.length, line_end_of(text), error};
    skip_blanks_and_comments(&start);
    return start;
}

bool is_godot_text(text_span text)
{
    scanner start = start_scanning(text, NULL);
    return start.end - start.at > 4 && memcmp(start.at, "[gd_", 4) == 0;
}

godot_file *godot_parse(text_span text, problem *error)
{
    if (!is_godot_text(text)) {
        problem_set(
            error, PROBLEM_BAD_MAP, NULL,
            "is not a Godot scene or resource in text; save it from Godot as .tscn or .tres");
        return NULL;
    }
    godot_file *file = allocate_zeroed(1, sizeof *file, error);
    if (!file)
        return NULL;
    file->external.contents = file->internal.contents = "resources";
    scanner rest = start_scanning(text, error);
    for (godot_section **last = &file->first; rest.at < rest.end; last = &(*last)->next) {
        if (!(*last = allocate_zeroed(1, sizeof **last, error)))
            return NULL;
        (*last)->file = file;
        if (!read_section(&rest, *last))
            return NULL;
    }
    return file;
}
