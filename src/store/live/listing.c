/*
 * Listing maps in the order of their names. All maps are in one red-black tree and the public ones
 * in another, and a private one is found by its key. So a page takes time for its own length, and
 * for a reader without the token that time tells nothing of the private maps.
 */
#include "store/live/state.h"

static int compare_names(const entry *left, const entry *right)
{
    return strcmp(left->name, right->name);
}

/* NOLINTBEGIN: the library's code. */
RB_GENERATE_INTERNAL(name_tree, entry, name_link, compare_names, __attribute__((unused)) static)
RB_GENERATE_INTERNAL(public_tree, entry, public_link, compare_names, __attribute__((unused)) static)
/* NOLINTEND */

/* Short of memory, a private map is missing from the list that its key gives. */
void listing_add(live_store *store, entry *map)
{
    store->figures.maps++;
    RB_INSERT(name_tree, &store->named_maps, map);
    if (map->head.is_public)
        RB_INSERT(public_tree, &store->public_maps, map);
    else
        table_add(&store->private_maps, &map->key_link, map, &map->head.key_digest,
                  sizeof map->head.key_digest);
}

void listing_remove(live_store *store, entry *map)
{
    if (map->head.version == 0)
        return;
    store->figures.maps--;
    RB_REMOVE(name_tree, &store->named_maps, map);
    if (map->head.is_public)
        RB_REMOVE(public_tree, &store->public_maps, map);
    else
        table_remove(&store->private_maps, &map->key_link);
}

/* The first map in the reader's tree that does not come before the range. */
static entry *first_listed(live_store *store, bool has_token, const name_range *range)
{
    entry *first = NULL;
    entry *map = has_token ? RB_ROOT(&store->named_maps) : RB_ROOT(&store->public_maps);
    while (map) {
        if (strcmp(map->name, range->after) <= 0 || strcmp(map->name, range->prefix) < 0) {
            map = has_token ? RB_RIGHT(map, name_link) : RB_RIGHT(map, public_link);
        } else {
            first = map;
            map = has_token ? RB_LEFT(map, name_link) : RB_LEFT(map, public_link);
        }
    }
    return first;
}

static entry *next_listed(entry *map, bool has_token)
{
    return has_token ? RB_NEXT(name_tree, NULL, map) : RB_NEXT(public_tree, NULL, map);
}

/* The private map that a key opens, if it is in the range. */
static entry *own_map(live_store *store, const live_credentials *credentials,
                      const name_range *range)
{
    entry *own =
        table_find(store->private_maps, &credentials->key_digest, sizeof credentials->key_digest);
    bool is_listed = own && !credentials->has_token && may_read(credentials, &own->head) &&
                     name_is_in_range(own->name, range);
    return is_listed ? own : NULL;
}

bool live_list(live_store *store, const live_credentials *credentials, name_range range,
               head_visitor *visit, void *context)
{
    bool ok = true;
    pthread_rwlock_rdlock(&store->directory_lock);
    entry *own = own_map(store, credentials, &range);
    entry *next = first_listed(store, credentials->has_token, &range);
    while (ok && range.limit > 0) {
        entry *map = next;
        if (own && (!next || compare_names(own, next) < 0)) {
            map = own;
            own = NULL;
        } else if (next && starts_with(next->name, range.prefix)) {
            next = next_listed(next, credentials->has_token);
        } else {
            break;
        }
        if (is_overdue(store, &map->head))
            continue;
        ok = visit(context, map->name, &map->head);
        range.limit--;
    }
    pthread_rwlock_unlock(&store->directory_lock);
    return ok;
}
