#include "base/arena.h"

#include "base/text.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
#endif

enum {
    ALIGNMENT = 8,
    FIRST_BLOCK_SIZE = 64 * 1024,
    LARGEST_BLOCK_SIZE = 1024 * 1024
};

typedef struct arena_block {
    struct arena_block *older;
    size_t size;
    char bytes[];
} arena_block;

/* jansson's allocator takes no context, so the thread has to carry it. */
static _Thread_local arena *current;
static _Thread_local jmp_buf *parser_exit;

static void start_block(arena *pool)
{
    pool->next = pool->blocks->bytes;
    pool->left = pool->blocks->size;
    ASAN_POISON_MEMORY_REGION(pool->next, pool->left);
}

static bool add_block(arena *pool, size_t needed)
{
    size_t size = pool->blocks ? 2 * pool->blocks->size : FIRST_BLOCK_SIZE;
    size = size > LARGEST_BLOCK_SIZE ? LARGEST_BLOCK_SIZE : size;
    size = size < needed ? needed : size;
    if (!budget_take(pool->memory, size))
        return false;
    arena_block *block = malloc(sizeof *block + size);
    if (!block) {
        budget_give_back(pool->memory, size);
        return false;
    }
    *block = (arena_block){pool->blocks, size};
    pool->blocks = block;
    start_block(pool);
    return true;
}

void *arena_allocate(arena *pool, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    size_t padded = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if ((padded > pool->left || !pool->blocks) && !add_block(pool, padded))
        return NULL;
    void *memory = pool->next;
    pool->next += padded;
    pool->left -= padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
    return memory;
}

char *arena_format(arena *pool, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = arena_allocate(pool, size, 1);
    if (text) {
        va_start(values, format);
        vsnprintf(text, size, format, values);
        va_end(values);
    }
    return text;
}

static void free_newest_block(arena *pool)
{
    arena_block *block = pool->blocks;
    pool->blocks = block->older;
    pool->left = 0;
    budget_give_back(pool->memory, block->size);
    free(block);
}

void arena_enter(arena *pool)
{
    pool->outer = current;
    current = pool;
}

void arena_leave(arena *pool)
{
    current = pool->outer;
    while (pool->blocks && (pool->blocks->older || pool->blocks->size > FIRST_BLOCK_SIZE))
        free_newest_block(pool);
    if (pool->blocks)
        start_block(pool);
}

void arena_free(arena *pool)
{
    while (pool->blocks)
        free_newest_block(pool);
}

static void *allocate_for_jansson(size_t size)
{
    if (!current)
        return malloc(size);
    void *memory = arena_allocate(current, 1, size);
    /* jansson's lexer carries on after a failed allocation, unsafely. Jumping out leaks nothing. */
    if (!memory && parser_exit)
        longjmp(*parser_exit, 1);
    return memory;
}

static void free_for_jansson(void *memory)
{
    if (!current)
        free(memory);
}

/* Before main, since both must precede any other call to jansson and any thread. */
__attribute__((constructor)) static void set_up_jansson(void)
{
    json_set_alloc_funcs(allocate_for_jansson, free_for_jansson);
    json_object_seed(0);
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

/* The text is in one span, unless there is a callback. */
typedef struct json_input {
    text_span text;
    json_load_callback_t read;
    void *context;
} json_input;

static json_t *parse(const json_input *input, json_error_t *syntax, problem *error)
{
    const size_t flags = JSON_DECODE_ANY | JSON_REJECT_DUPLICATES;
    jmp_buf exit;
    if (setjmp(exit)) {
        parser_exit = NULL;
        problem_out_of_memory(error);
        return NULL;
    }
    parser_exit = &exit;
    json_t *value = input->read ? json_load_callback(input->read, input->context,
                                                     flags | JSON_DISABLE_EOF_CHECK, syntax)
                                : json_loadb(input->text.start, input->text.length, flags, syntax);
    parser_exit = NULL;
    if (!value)
        problem_set(error, PROBLEM_BAD_JSON, NULL, "line %d, column %d: %s; %s", syntax->line,
                    syntax->column, syntax->text, cure_for(syntax));
    return value;
}

json_t *parse_json(const char *text, size_t length, problem *error)
{
    json_error_t syntax;
    text_span json = span_without_byte_order_mark((text_span){length > 0 ? text : "", length});
    return parse(&(json_input){.text = json}, &syntax, error);
}

json_t *parse_json_start(json_load_callback_t read, void *context, size_t *used, problem *error)
{
    json_error_t syntax;
    json_t *value = parse(&(json_input){.read = read, .context = context}, &syntax, error);
    *used = value ? (size_t)syntax.position : 0;
    return value;
}
