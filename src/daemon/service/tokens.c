/* Reads the token file, which has a token on each line, and looks secrets up in it. */
#include "daemon/service/tokens.h"

#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <nettle/memops.h>
#include <stdio.h>

enum {
    TOKEN_MIN = 16,
    TOKEN_MAX = 1024,
    FILE_MAX = MOST_TOKENS * (TOKEN_MAX + 16) /* with room for white space */
};

#define HOW_TO_MAKE_ONE "make one with: head -c 24 /dev/urandom | base64"

static bool is_fit_token(text_span token)
{
    for (size_t i = 0; i < token.length; i++)
        if (!isgraph((unsigned char)token.start[i]))
            return false;
    return token.length >= TOKEN_MIN && token.length <= TOKEN_MAX;
}

static bool read_lines(text_span rest, token_set *found, problem *error)
{
    rest = span_without_byte_order_mark(rest);
    size_t line = 0;
    while (rest.length > 0) {
        text_span token = span_trimmed(span_take_line(&rest));
        line++;
        if (token.length == 0)
            continue;
        if (!is_fit_token(token))
            return problem_set(error, PROBLEM_BAD_VALUE, NULL,
                               "a token is one line of %d to %d visible ASCII characters, with no "
                               "spaces, and line %zu is not; " HOW_TO_MAKE_ONE,
                               TOKEN_MIN, TOKEN_MAX, line);
        if (found->count == MOST_TOKENS)
            return problem_set(error, PROBLEM_BAD_VALUE, NULL,
                               "it has more than %d tokens; remove those that are out of use",
                               MOST_TOKENS);
        found->digests[found->count++] = digest_of(token.start, token.length);
    }
    return found->count > 0 ||
           problem_set(error, PROBLEM_BAD_VALUE, NULL,
                       "a token is one line of text, and the file has none; " HOW_TO_MAKE_ONE);
}

static bool read_file(const char *path, token_set *found, problem *error)
{
    char content[FILE_MAX + 1] = "";
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(content, 1, sizeof content, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;
    if (file)
        fclose(file);
    if (failure || length > FILE_MAX)
        return problem_set(error, PROBLEM_BAD_VALUE, NULL,
                           "%s; --token-file takes a file that holds the tokens, one on each line",
                           strerror(failure ? failure : EFBIG));
    return read_lines((text_span){content, length}, found, error);
}

bool tokens_read(token_set *tokens, const char *path, problem *error)
{
    token_set found = EMPTY_TOKEN_SET;
    if (!read_file(path, &found, error))
        return problem_prefix(error, path);
    pthread_rwlock_wrlock(&tokens->lock);
    memcpy(tokens->digests, found.digests, sizeof tokens->digests);
    tokens->count = found.count;
    pthread_rwlock_unlock(&tokens->lock);
    tokens->readings++;
    return true;
}

bool tokens_include(token_set *tokens, digest128 secret)
{
    bool found = false;
    pthread_rwlock_rdlock(&tokens->lock);
    for (size_t i = 0; i < tokens->count; i++)
        found |= memeql_sec(&secret, &tokens->digests[i], sizeof secret) != 0;
    pthread_rwlock_unlock(&tokens->lock);
    return found;
}
