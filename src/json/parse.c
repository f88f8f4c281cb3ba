/* Parses JSON text with jansson, and makes jansson allocate from the thread's current arena. */
#include "base/arena.h"
#include "json/node.h"

#include <jansson.h>
#include <setjmp.h>
#include <stdlib.h>

/* Set while this thread is parsing. jansson's allocator takes no context to carry it in. */
static _Thread_local jmp_buf *parser_exit;

static void *allocate_for_jansson(size_t size)
{
    if (!current_arena)
        return malloc(size);
    void *memory = arena_allocate(current_arena, 1, size);
    /* jansson's lexer is unsafe after a failed allocation, so jump out. The arena leaks nothing. */
    if (!memory && parser_exit)
        longjmp(*parser_exit, 1);
    return memory;
}

static void free_for_jansson(void *memory)
{
    if (!current_arena)
        free(memory);
}

/*
 * This must come before any other use of jansson. In libhexmap-json, it sets up a private copy of
 * jansson and not the host's.
 */
__attribute__((constructor(BEFORE_OTHER_CONSTRUCTORS))) static void set_up_jansson(void)
{
    json_set_alloc_funcs(allocate_for_jansson, free_for_jansson);
}

static const char *cure_for(const json_error_t *syntax)
{
    switch (json_error_code(syntax)) {
    case json_error_invalid_utf8:
        return "save it as UTF-8";
    case json_error_duplicate_key:
        return "give each key once";
    case json_error_premature_end_of_input:
        return "the text is cut off, or a bracket is not closed";
    case json_error_stack_overflow:
        return "nest it less deeply";
    case json_error_numeric_overflow:
        return "use a smaller number";
    case json_error_null_character:
    case json_error_null_byte_in_key:
        return "leave out \\u0000, which no text here can hold";
    default:
        return "write plain JSON in UTF-8, with double quotes and no comments or trailing commas";
    }
}

/* The text is in one span, unless `pieces` has a function to read it. */
typedef struct json_input {
    text_span text;
    text_source pieces;
} json_input;

static size_t read_piece(void *buffer, size_t room, void *context)
{
    const text_source *pieces = context;
    return pieces->read(pieces->context, buffer, room);
}

static json_node *parse(const json_input *input, json_error_t *syntax, problem *error)
{
    const size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    jmp_buf exit;
    if (setjmp(exit)) {
        parser_exit = NULL;
        problem_out_of_memory(error);
        return NULL;
    }
    parser_exit = &exit;
    json_node *value = input->pieces.read
                           ? json_load_callback(read_piece, (void *)&input->pieces,
                                                flags | JSON_DISABLE_EOF_CHECK, syntax)
                           : json_loadb(input->text.start, input->text.length, flags, syntax);
    parser_exit = NULL;
    if (!value)
        problem_set(error, PROBLEM_BAD_JSON, NULL, "line %d, column %d: %s; %s", syntax->line,
                    syntax->column, syntax->text, cure_for(syntax));
    return value;
}

json_node *parse_json(const char *text, size_t length, problem *error)
{
    json_error_t syntax;
    text_span json = span_without_byte_order_mark((text_span){length > 0 ? text : "", length});
    return parse(&(json_input){.text = json}, &syntax, error);
}

json_node *parse_json_start(text_source pieces, size_t *used, problem *error)
{
    json_error_t syntax;
    json_node *value = parse(&(json_input){.pieces = pieces}, &syntax, error);
    *used = value ? (size_t)syntax.position : 0;
    return value;
}
