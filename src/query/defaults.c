/*
 * Gives a batch's defaults to its queries. A query behaves as if it had given the value itself. But
 * the value is converted only once for each way in which it is read, and the queries share the
 * argument, or the problem.
 */
#include "query/defaults.h"

#include "base/suggestion.h"
#include "query/common/call.h"

#include <stdio.h>

enum {
    SHARED_HEXES_FOR_A_HEX = 16 /* going through this many takes as long as listing one */
};

/* The outcome of converting a value for one declaration, in one coordinate system. */
typedef struct reading {
    const parameter *declared;
    hexmap_coords coords;
    argument value;
    size_t length;          /* of all the value's lists together */
    const problem *failure; /* NULL if the value is good */
    struct reading *next;
} reading;

typedef struct default_value {
    json_node *json;
    reading *readings;
} default_value;

/* The defaults that one kind of query declares, at the indices of its parameters. */
typedef struct query_defaults {
    parameter_set named;
    int cone_facing; /* the index of a cone's facing if that is among them, or else -1 */
    default_value *values[PARAMETERS_MAX + COMMON_COUNT];
} query_defaults;

struct batch_defaults {
    query_defaults *by_kind[QUERIES_MAX]; /* NULL for a query that is not in the batch */
    const char *misspelt;                 /* the first name that is no query's, or NULL */
};

static bool find_kinds(batch_defaults *self, query_call *call, const field *entries)
{
    FOR_EACH_ELEMENT (entry, entries) {
        const char *name = member_text(entry.json, "query", NULL);
        int kind = query_index(name);
        if (kind < 0 && !self->misspelt)
            self->misspelt = name;
        if (kind < 0 || self->by_kind[kind])
            continue;
        self->by_kind[kind] =
            call_copy(call, &(query_defaults){.cone_facing = -1}, 1, sizeof(query_defaults));
        if (!self->by_kind[kind])
            return false;
    }
    return true;
}

static bool refuse_unused(const batch_defaults *self, const field *member)
{
    if (self->misspelt)
        return field_fail(member, PROBLEM_UNKNOWN_PARAMETER,
                          "no query in the batch takes it, and there is no query \"%.100s\"; "
                          "correct that name first",
                          self->misspelt);
    suggestion best = suggestion_for(member->key);
    for (int kind = 0; kind < QUERIES_MAX; kind++)
        for (int i = 0; self->by_kind[kind] && i < PARAMETERS_MAX + COMMON_COUNT; i++)
            if (parameter_at(queries[kind], i)->name)
                suggestion_consider(&best, parameter_at(queries[kind], i)->name);
    const char *nearest = suggestion_nearest(&best);
    if (nearest)
        return field_fail(member, PROBLEM_UNKNOWN_PARAMETER,
                          "no query in the batch takes it; did you mean \"%s\"?", nearest);
    return field_fail(member, PROBLEM_UNKNOWN_PARAMETER,
                      "no query in the batch takes it; leave it out");
}

static bool add_default(batch_defaults *self, query_call *call, const field *member)
{
    default_value *value =
        call_copy(call, &(default_value){.json = member->json}, 1, sizeof *value);
    if (!value)
        return false;
    bool is_declared = false;
    for (int kind = 0; kind < QUERIES_MAX; kind++) {
        query_defaults *taken = self->by_kind[kind];
        int index = taken ? parameter_index(queries[kind], member->key) : -1;
        is_declared |= index >= 0;
        if (index < 0 || field_is_absent(member))
            continue;
        taken->named |= parameter_bit(index);
        taken->values[index] = value;
        if (parameter_at(queries[kind], index)->type == PARAMETER_CONE_FACING)
            taken->cone_facing = index;
    }
    return is_declared || refuse_unused(self, member);
}

batch_defaults *defaults_read(query_call *call, const field *object, const field *entries)
{
    if (!read_object(object, NULL) || !job_work(call->job, node_element_count(entries->json)))
        return NULL;
    batch_defaults *self = call_copy(call, &(batch_defaults){0}, 1, sizeof *self);
    if (!self || !find_kinds(self, call, entries))
        return NULL;
    /* A side with no units left still sends its usual defaults, which are no mistake. */
    if (node_element_count(entries->json) == 0)
        return self;
    FOR_EACH_MEMBER (member, object)
        if (!add_default(self, call, &member))
            return NULL;
    return self;
}

/* A cone's `arc` is declared right after its `facing`. */
static bool has_arc(const query_defaults *offered, const given_values *given)
{
    int arc = offered->cone_facing + 1;
    return given->json[arc] ? !node_is(given->json[arc], NODE_NULL)
                            : (offered->named & parameter_bit(arc)) != 0;
}

void defaults_choose(const batch_defaults *self, int kind, query_call *call, given_values *given)
{
    const query_defaults *offered = self->by_kind[kind];
    call->defaulted = offered->named & ~given->named;
    /* A facing that is meant for moves must not narrow a view to a cone. */
    if (offered->cone_facing >= 0 && !has_arc(offered, given))
        call->defaulted &= ~parameter_bit(offered->cone_facing);
    for (parameter_set rest = call->defaulted & ~OWN_PARAMETERS; rest != 0;) {
        int index = take_parameter(&rest);
        given->json[index] = offered->values[index]->json;
    }
}

static size_t length_of(const parameter *declared, const argument *value)
{
    if (declared->type == PARAMETER_SIGHT)
        return value->sight ? value->sight->opaque_count : 0;
    size_t length = value->count;
    for (size_t i = 0; declared->type == PARAMETER_EXTRA && i < value->count; i++)
        length += value->extra[i].hex_count + value->extra[i].from_count;
    return length;
}

/* NULL if the job must stop. */
static const reading *read_once(default_value *value, query_call *call, int index)
{
    const parameter *declared = &call->asked->parameters[index];
    for (const reading *known = value->readings; known; known = known->next)
        if (known->coords == call->coords && are_read_alike(known->declared, declared))
            return known;

    reading made = {.declared = declared, .coords = call->coords, .next = value->readings};
    if (read_argument(call, index, value->json)) {
        made.value = call->in[index];
        made.length = length_of(declared, &made.value);
    } else if (call->job->exhausted ||
               !(made.failure = call_copy(call, call->job->error, 1, sizeof(problem)))) {
        return NULL;
    }
    value->readings = call_copy(call, &made, 1, sizeof made);
    return value->readings;
}

bool defaults_take(batch_defaults *self, int kind, query_call *call)
{
    size_t length = 0;
    for (parameter_set rest = call->defaulted & OWN_PARAMETERS; rest != 0;) {
        int index = take_parameter(&rest);
        const reading *known = read_once(self->by_kind[kind]->values[index], call, index);
        if (known && known->failure)
            *call->job->error = *known->failure;
        if (!known || known->failure)
            return false;
        call->in[index] = known->value;
        length += known->length;
    }
    /* The size of the request no longer bounds the time that its lists take. */
    return job_work(call->job, length / SHARED_HEXES_FOR_A_HEX);
}

static bool starts_with_name(const char *text, const char *name)
{
    size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && strchr(":.[", text[length]);
}

void defaults_blame(const query_call *call)
{
    problem *error = call->job->error;
    for (parameter_set rest = call->defaulted; rest != 0;) {
        const char *name = parameter_at(call->asked, take_parameter(&rest))->name;
        if (!starts_with_name(error->field, name))
            continue;
        char place[sizeof error->field];
        snprintf(place, sizeof place, "defaults.%s", name);
        problem_set(error, error->code, place, "%s%s",
                    starts_with_name(error->detail, name) ? "defaults." : "", error->detail);
        return;
    }
}
