/* The text passes through a small window, from which jansson is fed in pieces. */
#include "json/stream.h"

#include <stdio.h>

/* Pieces are small, since jansson copies all that it is given, and most values are short. */
enum {
    PIECE_MAX = 128
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* False at the end of the text. */
static bool fill_window(json_stream *stream)
{
    if (stream->next == stream->end) {
        stream->offset += stream->end;
        stream->next = 0;
        stream->end =
            stream->source.read(stream->source.context, stream->window, sizeof stream->window);
    }
    return stream->next < stream->end;
}

static void advance(json_stream *stream, size_t length)
{
    if (stream->copy)
        write_bytes(stream->copy, stream->window + stream->next, length);
    stream->next += length;
}

static bool fail_expecting(json_stream *stream, const char *wanted)
{
    if (!stream->failed)
        problem_set(stream->error, PROBLEM_BAD_JSON, NULL, "byte %zu: expected %s",
                    stream->offset + stream->next, wanted);
    stream->failed = true;
    return false;
}

/* The next byte that is not white space, or EOF. */
static int peek(json_stream *stream)
{
    for (; fill_window(stream); advance(stream, 1)) {
        unsigned char byte = (unsigned char)stream->window[stream->next];
        if (byte != ' ' && byte != '\n' && byte != '\r' && byte != '\t')
            return byte;
    }
    return EOF;
}

static bool take(json_stream *stream, char mark)
{
    if (stream->failed || peek(stream) != mark)
        return false;
    advance(stream, 1);
    return true;
}

static bool expect(json_stream *stream, char mark)
{
    return take(stream, mark) || fail_expecting(stream, (char[]){'\'', mark, '\'', '\0'});
}

/* jansson asks for a piece only when it has used all of the last. */
static size_t give_piece(void *context, char *buffer, size_t room)
{
    json_stream *stream = context;
    advance(stream, stream->last_piece);
    fill_window(stream);
    stream->last_piece = least(stream->end - stream->next, least(room, PIECE_MAX));
    stream->given += stream->last_piece;
    memcpy(buffer, stream->window + stream->next, stream->last_piece);
    return stream->last_piece;
}

static json_node *read_value(json_stream *stream)
{
    if (stream->failed)
        return NULL;
    char place[32];
    size_t start = stream->offset + stream->next;
    size_t used;
    stream->given = stream->last_piece = 0;
    json_node *value = parse_json_start((text_source){give_piece, stream}, &used, stream->error);
    if (!value) {
        snprintf(place, sizeof place, "from byte %zu", start);
        problem_prefix(stream->error, place);
        stream->failed = true;
        return NULL;
    }
    /* jansson reads one character past a number. If that spans two pieces, it is not valid here. */
    size_t unused = stream->given - used;
    if (unused > stream->last_piece) {
        fail_expecting(stream, "a comma or a bracket");
        return NULL;
    }
    advance(stream, stream->last_piece - unused);
    return value;
}

json_cursor cursor_open(json_stream *stream, const field *place, char bracket)
{
    expect(stream, bracket);
    return (json_cursor){stream, bracket == '{' ? '}' : ']',
                         .item = field_child(place, NULL, NULL)};
}

static bool read_key(json_stream *stream, const char **key)
{
    *key = node_text(read_value(stream));
    return *key ? expect(stream, ':') : fail_expecting(stream, "a key");
}

bool cursor_next(json_cursor *cursor)
{
    json_stream *stream = cursor->stream;
    cursor->item.json = NULL;
    cursor->item.index = cursor->count++;
    cursor->has_item = !stream->failed && !take(stream, cursor->closer) &&
                       (cursor->item.index == 0 || expect(stream, ',')) &&
                       (cursor->closer == ']' || read_key(stream, &cursor->item.key));
    return cursor->has_item;
}

bool cursor_read(json_cursor *cursor)
{
    cursor->item.json = read_value(cursor->stream);
    return cursor->item.json != NULL;
}

bool stream_finish(json_stream *stream)
{
    return !stream->failed && (peek(stream) == EOF || fail_expecting(stream, "the end"));
}

static size_t read_span(void *context, char *buffer, size_t room)
{
    text_span *rest = context;
    size_t length = least(room, rest->length);
    if (length > 0) {
        memcpy(buffer, rest->start, length);
        *rest = (text_span){rest->start + length, rest->length - length};
    }
    return length;
}

text_source source_of_span(text_span *rest)
{
    return (text_source){read_span, rest};
}
