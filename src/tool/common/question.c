/* Reads a query from a command line. */
#include "tool/common/question.h"

#include "tool/common/cli.h"

#include <stdlib.h>

void question_add(question *asked, char *word)
{
    char *equals = strchr(word, '=');
    if (!asked->name) {
        if (equals)
            fail_usage("name a query before \"%s\"", word);
        asked->name = word;
        return;
    }
    if (!equals)
        fail_usage("a parameter is NAME=VALUE, such as from=3,4, not \"%s\"", word);
    *equals = '\0';
    asked->parameters =
        require_memory(reallocarray(asked->parameters, asked->count + 1, sizeof(text_parameter)));
    asked->parameters[asked->count++] = (text_parameter){word, equals + 1};
}

void question_free(question *asked)
{
    free(asked->parameters);
}
