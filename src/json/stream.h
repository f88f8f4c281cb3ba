/*
 * Reads JSON that is too large to hold as a tree, a member or an element at a time. jansson parses
 * every key and value; this only steps over the brackets, commas and colons between them.
 *
 * The first failure sets `failed` and the problem, and ends every later loop over the stream.
 */
#ifndef JSON_STREAM_H
#define JSON_STREAM_H

#include "base/writer.h"
#include "json/field.h"

/* Starts zeroed, apart from the first two fields. */
typedef struct json_stream {
    text_source source;
    problem *error;
    writer *copy; /* unless NULL, gets the text that is read */
    bool failed;
    size_t offset;     /* of the window in the whole text */
    size_t next, end;  /* the part of the window that is unread */
    size_t last_piece; /* the length of what jansson was last given, which it may not all use */
    size_t given;      /* the length of all that it was given for this value */
    char window[16 * 1024];
} json_stream;

/* An object or a list that is being read. */
typedef struct json_cursor {
    json_stream *stream;
    char closer;
    size_t count;
    bool has_item; /* the stream is at the value of `item` */
    field item;    /* its place; `json` is NULL until cursor_read */
} json_cursor;

/* Starts on the object ('{') or list ('[') that comes next, which lies at `place`. */
json_cursor cursor_open(json_stream *stream, const field *place, char bracket);

/*
 * Moves to the next item, once the value of this one has been read or walked. False at the end and
 * on failure. This and cursor_read parse into the arena that the thread is inside.
 */
bool cursor_next(json_cursor *cursor);
bool cursor_read(json_cursor *cursor);

/* Fails unless only white space is left. */
bool stream_finish(json_stream *stream);

/* Reads from the front of the span, which must outlive it. */
text_source source_of_span(text_span *rest);

#endif
