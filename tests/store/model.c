/*
 * Threads race every kind of write, and reads, on a few names. Afterwards each outcome is checked
 * against a model: a name's versions form one order, and each follows from the one before it.
 */
#include "format/document/document.h"
#include "store/harness.h"
#include "support/random.h"
#include "support/suite.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    THREADS = 6,
    STEPS = 120,
    LONG_PATCH_PADDING = 20000
};

#define SHORT_TTL_SECONDS "0.004"

static const char *const names[] = {"a", "b", "c"};

typedef enum step_kind {
    READ,
    EDIT,
    GUARDED_EDIT,
    BAD_EDIT,
    UPLOAD,
    FORK,
    CHANGE_KEY,
    UNDO,      /* a fork that keeps the key */
    SHORT_TTL, /* a fork onto its own name that keeps the key, and soon expires */
    DELETE
} step_kind;

typedef struct step {
    step_kind kind;
    const char *name, *source;
    char *body;
    int64_t guard;    /* the version whose ETag it sent */
    int began, ended; /* on the clock that all threads share */
    bool ok, created, has_key;
    map_version *result;
    digest128 content;
    live_credentials key;
} step;

static live_store *stores[2];
static step steps[THREADS * STEPS];
static const step *const steps_end = steps + COUNT_OF(steps);
static atomic_int ticks;

static digest128 content_of(const hexmap_map *map)
{
    writer text = {0};
    document_write(&text, map, false);
    digest128 digest = digest_of(text.data, text.length);
    writer_free(&text);
    return digest;
}

static char *random_edit(uint64_t *seed)
{
    writer text = {0};
    int q = random_chance(seed, 10) ? random_between(seed, 76, 140) : random_between(seed, 0, 20);
    write_format(&text, "{\"cells\":[{\"hex\":[%d,0],\"terrain\":\"grass\",\"elevation\":%d}]", q,
                 random_between(seed, 1, 30000));
    if (random_chance(seed, 15))
        write_format(&text, ",\"markers\":{\"note\":{\"hex\":[0,0],\"properties\":\"%*d\"}}",
                     LONG_PATCH_PADDING, q);
    write_bytes(&text, "}", 2);
    return text.data;
}

static step random_step(uint64_t *seed)
{
    static const step_kind kinds[] = {
        READ, READ,       READ,       EDIT,   EDIT,         EDIT,      EDIT,
        EDIT, EDIT,       EDIT,       EDIT,   GUARDED_EDIT, BAD_EDIT,  UPLOAD,
        FORK, CHANGE_KEY, CHANGE_KEY, DELETE, UNDO,         SHORT_TTL, UPLOAD};
    int which = random_between(seed, 0, COUNT_OF(names) - 1);
    step made = {.kind = kinds[random_between(seed, 0, COUNT_OF(kinds) - 1)], .name = names[which]};
    made.source = made.kind == FORK || made.kind == UNDO ? names[(which + 1) % (int)COUNT_OF(names)]
                                                         : made.name;
    if (made.kind == EDIT || made.kind == GUARDED_EDIT)
        made.body = random_edit(seed);
    else if (made.kind == BAD_EDIT)
        made.body = strdup("{\"cells\":[{\"hex\":[0,0],\"elevation\":-1},{\"hex\":[999,0]}]}");
    else if (made.kind == UPLOAD)
        made.body = strdup(random_chance(seed, 50) ? LEVEL : WIDE_LEVEL);
    else if (made.kind == FORK || made.kind == CHANGE_KEY)
        EXPECT(asprintf(&made.body, FORK_OF("%s"), made.source) > 0, "out of memory");
    else if (made.kind == UNDO || made.kind == SHORT_TTL)
        EXPECT(asprintf(&made.body, "{\"fork\":\"%s\",\"keep_key\":true,\"ttl\":%s}", made.source,
                        made.kind == UNDO ? "null" : SHORT_TTL_SECONDS) > 0,
               "out of memory");
    return made;
}

static live_request perform(live_store *store, live_request request)
{
    call made;
    call_start(store, &made, request);
    sem_wait(&made.done);
    return made.request;
}

static bool may_fail_so(const step *failed, problem_code code)
{
    return (code == PROBLEM_UNKNOWN_MAP && failed->kind != UPLOAD) ||
           (code == PROBLEM_STALE_VERSION && failed->kind == GUARDED_EDIT) ||
           (code == PROBLEM_OFF_MAP && failed->kind == BAD_EDIT);
}

static void take_step(live_store *store, step *next)
{
    static const live_action actions[] = {
        [READ] = LIVE_READ,      [EDIT] = LIVE_PATCH,    [GUARDED_EDIT] = LIVE_PATCH,
        [BAD_EDIT] = LIVE_PATCH, [UPLOAD] = LIVE_PUT,    [FORK] = LIVE_PUT,
        [CHANGE_KEY] = LIVE_PUT, [DELETE] = LIVE_DELETE, [UNDO] = LIVE_PUT,
        [SHORT_TTL] = LIVE_PUT};
    live_request request = {.name = next->name, .credentials = token};
    map_version *seen = next->kind == GUARDED_EDIT ? perform(store, request).result : NULL;
    request.action = actions[next->kind];
    request.body = next->body;
    request.must_match = only_version(seen);
    next->guard = seen ? seen->version : 0;

    next->began = ++ticks;
    request = perform(store, request);
    next->ended = ++ticks;
    EXPECT(request.ok || may_fail_so(next, request.error.code), "%s", request.error.detail);
    next->ok = request.ok;
    next->created = request.created;
    next->has_key = request.key[0] != '\0';
    next->result = request.result;
    next->key = live_credentials_of_key(request.key, LIVE_KEY_LENGTH);
    map_version_release(seen);
}

static void *take_steps(void *context)
{
    step *own = context;
    for (int i = 0; i < STEPS; i++)
        take_step(stores[i % 2], &own[i]);
    return NULL;
}

static bool wrote_to(const step *each, const char *name)
{
    return each->kind != READ && each->result && each->name == name;
}

/* There must be exactly one. */
static const step *write_of(const char *name, int64_t version)
{
    const step *found = NULL;
    for (const step *each = steps; each < steps_end; each++) {
        if (!wrote_to(each, name) || each->result->version != version)
            continue;
        EXPECT(!found, "two writes made version %ld of %s", (long)version, name);
        found = each;
    }
    EXPECT(found, "no acknowledged write made version %ld of %s", (long)version, name);
    return found;
}

static int64_t version_acknowledged_by(const char *name, int time)
{
    int64_t highest = 0;
    for (const step *each = steps; each < steps_end; each++)
        if (wrote_to(each, name) && each->ended < time && each->result->version > highest)
            highest = each->result->version;
    return highest;
}

static digest128 content_after(const step *before, const char *edit)
{
    problem error;
    arena memory = {0};
    arena_enter(&memory);
    field parsed = field_root(parse_json(edit, strlen(edit), &error), &error);
    hexmap_map *edited = document_patch(before->result->map, &parsed, &memory, 0, NULL);
    arena_leave(&memory);
    arena_free(&memory);
    EXPECT(edited, "%s", error.detail);
    digest128 content = content_of(edited);
    hexmap_map_release(edited);
    return content;
}

/* It must copy a version that its source had at some time during the request. */
static bool copies_its_source(const step *fork)
{
    int64_t oldest = version_acknowledged_by(fork->source, fork->began);
    for (const step *each = steps; each < steps_end; each++)
        if (wrote_to(each, fork->source) && each->result->version >= oldest &&
            each->began < fork->ended && same_digest(each->content, fork->content))
            return true;
    return false;
}

static void check_step(const step *made)
{
    int64_t version = made->result->version;
    const step *write = write_of(made->name, version);
    EXPECT(made->kind != BAD_EDIT, "a bad edit was made");
    EXPECT(same_digest(made->content, write->content) &&
               same_tag(made->result->tag, write->result->tag),
           "version %ld was read with other content", (long)version);
    if (made->kind != READ || stores[0] == stores[1])
        EXPECT(version >= version_acknowledged_by(made->name, made->began), "a version went back");
    if (made->kind == EDIT || made->kind == GUARDED_EDIT)
        EXPECT(same_digest(made->content,
                           content_after(write_of(made->name, version - 1), made->body)),
               "an edit did not follow from the version before");
    if (made->kind == CHANGE_KEY || made->kind == SHORT_TTL)
        EXPECT(same_digest(made->content, write_of(made->name, version - 1)->content),
               "a new key lost an edit");
    EXPECT(made->guard == 0 || made->guard == version - 1, "a guard was passed over");
    if (made->kind == UNDO || made->kind == SHORT_TTL)
        EXPECT(made->has_key == made->created, "a key was not kept, or a new map got none");
    EXPECT((made->kind != FORK && made->kind != UNDO) || copies_its_source(made),
           "a fork copied the wrong version");
}

static bool may_be_deleted_after(const step *last)
{
    for (const step *each = steps; each < steps_end; each++)
        if (each->kind == DELETE && each->ok && each->name == last->name &&
            each->ended > last->began)
            return true;
    return false;
}

/* The last write must be there, unless it has a ttl, and the last key must open it. */
static void check_what_is_stored(live_store *store, const char *name)
{
    const step *last = write_of(name, version_acknowledged_by(name, INT32_MAX));
    const step *keyed = last;
    bool has_ttl = false;
    for (; !keyed->has_key; keyed = write_of(name, keyed->result->version - 1))
        has_ttl |= keyed->kind == SHORT_TTL;
    if (has_ttl)
        AWAIT(ask(store, (live_request){.name = name, .credentials = token}) < 0);
    map_version *found =
        perform(store, (live_request){.name = name, .credentials = keyed->key}).result;
    if (!found) {
        ck_assert_int_eq(ask(store, (live_request){.name = name, .credentials = token}),
                         FAILED(PROBLEM_UNKNOWN_MAP));
        ck_assert(has_ttl || may_be_deleted_after(last));
        return;
    }
    ck_assert(same_tag(found->tag, last->result->tag));
    ck_assert(same_digest(content_of(found->map), last->content));
    map_version_release(found);
}

static void race(uint64_t seed)
{
    pthread_t threads[THREADS];
    for (size_t i = 0; i < COUNT_OF(steps); i++)
        steps[i] = random_step(&seed);
    for (size_t i = 0; i < THREADS; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, take_steps, &steps[i * STEPS]), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (step *each = steps; each < steps_end; each++)
        if (each->result)
            each->content = content_of(each->result->map);
}

/* On one store or on two replicas; with memory for every map, or for one at a time. */
START_TEST(racing_writes_agree_with_the_model)
{
    bool has_replicas = _i % 2 == 1;
    size_t memory = _i / 2 == 1 ? 1 : SIZE_MAX;
    stores[0] = open_store(has_replicas, memory, SIZE_MAX);
    stores[1] = has_replicas ? open_store(true, memory, SIZE_MAX) : stores[0];
    race((uint64_t)_i + 1);
    live_close(stores[0]);
    if (has_replicas)
        live_close(stores[1]);

    int successes[DELETE + 1] = {0};
    for (const step *each = steps; each < steps_end; each++) {
        successes[each->kind] += each->ok;
        if (each->result)
            check_step(each);
    }
    for (step_kind kind = READ; kind <= DELETE; kind++)
        ck_assert(successes[kind] > 0 || kind == BAD_EDIT || kind == GUARDED_EDIT);
    live_store *restarted = open_plain_store();
    for (size_t i = 0; i < COUNT_OF(names); i++)
        check_what_is_stored(restarted, names[i]);
    live_close(restarted);
    for (step *each = steps; each < steps_end; each++) {
        map_version_release(each->result);
        free(each->body);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, make_database, remove_database);
    tcase_add_loop_test(tests, racing_writes_agree_with_the_model, 0, 4);
}
