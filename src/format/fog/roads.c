/*
 * Compares the road steps that touch the revealed hexes. Each step goes into the copy as a road of
 * its own, since a whole road's name, direction and length would tell of hexes that are hidden.
 */
#include "format/document/fields.h"
#include "format/document/write.h"
#include "format/fog/comparison.h"

#include <stdlib.h>

/* A road that the patch sets to one step, or removes. */
typedef struct road_change {
    const char *name;
    bool is_removal;
    hexmap_road_step step;
} road_change;

typedef struct road_comparison {
    comparison *maps;
    writer now, known; /* of hexmap_road_step: the source's and the copy's, at hexes that differ */
    size_t now_count, known_count;
    writer changes; /* of road_change */
} road_comparison;

static hexmap_road_step *steps_in(const writer *list)
{
    return (void *)list->data;
}

static size_t step_count(const writer *list)
{
    return list->length / sizeof(hexmap_road_step);
}

static int by_step(const void *left, const void *right)
{
    const hexmap_road_step *a = left, *b = right;
    int order = order_of_hexes(a->from, b->from);
    order = order != 0 ? order : order_of_hexes(a->to, b->to);
    order = order != 0 ? order : a->cost - b->cost;
    order = order != 0 ? order : a->one_way - b->one_way;
    order = order != 0 ? order : a->bridge - b->bridge;
    return order != 0 ? order : strcmp(a->kind, b->kind);
}

static bool has_step(const writer *list, size_t count, hexmap_road_step step)
{
    return count > 0 && bsearch(&step, list->data, count, sizeof step, by_step) != NULL;
}

/* A step that goes both ways starts at its lesser hex. */
static hexmap_road_step oriented(hexmap_road_step step)
{
    hexmap_hex from = step.from;
    if (!step.one_way && order_of_hexes(step.to, from) < 0) {
        step.from = step.to;
        step.to = from;
    }
    return step;
}

static void append_steps(writer *list, const hexmap_map *map, hexmap_hex hex)
{
    const size_t usual = 8;
    size_t capacity = 0, count = usual;
    while (count > capacity) {
        capacity = count;
        void *room = writer_reserve(list, capacity * sizeof(hexmap_road_step));
        if (!room)
            return;
        count = hexmap_map_road_steps(map, hex, room, capacity);
    }
    list->length += count * sizeof(hexmap_road_step);
}

/* Lists both maps' steps at a hex, unless they are plainly the same, as most are. */
static void gather_steps(road_comparison *roads, hexmap_hex hex)
{
    size_t first_now = step_count(&roads->now), first_known = step_count(&roads->known);
    append_steps(&roads->now, roads->maps->source, hex);
    append_steps(&roads->known, roads->maps->copy, hex);
    if (roads->now.failed || roads->known.failed)
        return;
    size_t count = step_count(&roads->now) - first_now;
    if (count != step_count(&roads->known) - first_known)
        return;
    for (size_t i = 0; i < count; i++)
        if (by_step(&steps_in(&roads->now)[first_now + i],
                    &steps_in(&roads->known)[first_known + i]) != 0)
            return;
    roads->now.length -= count * sizeof(hexmap_road_step);
    roads->known.length -= count * sizeof(hexmap_road_step);
}

static size_t sort_steps(writer *list)
{
    for (size_t i = 0; i < step_count(list); i++)
        steps_in(list)[i] = oriented(steps_in(list)[i]);
    return sort_unique(list, sizeof(hexmap_road_step), by_step);
}

/* A tunnel would give away where its far end is, so it waits until that is known too. */
static bool can_be_copied(const comparison *maps, hexmap_road_step step)
{
    if (hexmap_wrap_range(maps->copy, step.from, step.to) > 1)
        return will_be_known(maps, step.from) && will_be_known(maps, step.to);
    return will_exist(maps, step.from) && will_exist(maps, step.to);
}

static void add_step(road_comparison *roads, hexmap_road_step step)
{
    hexmap_coords coords = hexmap_map_settings(roads->maps->copy)->coords;
    road_change change = {.step = step};
    change.name =
        arena_format(roads->maps->memory, "%s %s to %s cost %d%s%s", step.kind,
                     describe_hex(step.from, coords).text, describe_hex(step.to, coords).text,
                     (int)step.cost, step.one_way ? " one-way" : "", step.bridge ? " bridge" : "");
    if (change.name)
        write_bytes(&roads->changes, &change, sizeof change);
    else
        writer_fail(&roads->changes);
}

static bool is_gone(const road_comparison *roads, hexmap_road_step step)
{
    return has_step(&roads->known, roads->known_count, step) &&
           !has_step(&roads->now, roads->now_count, step);
}

static hexmap_road_step step_between(const hexmap_road *road, hexmap_hex from, hexmap_hex to)
{
    return oriented((hexmap_road_step){from, to, road->kind ? road->kind : HEXMAP_DEFAULT_ROAD_KIND,
                                       road->cost, road->one_way && !hexmap_equal(from, to),
                                       road->bridge});
}

/* A longer road, which a patch has put in the copy, is broken up into the steps that are left. */
static void remove_gone_steps(road_comparison *roads, const hexmap_road *road)
{
    const hexmap_hex *hexes = road->hexes;
    bool has_steps = false, loses_a_step = false;
    for (size_t i = 1; i < road->hex_count; i++) {
        if (hexmap_equal(hexes[i - 1], hexes[i]))
            continue;
        has_steps = true;
        loses_a_step |= is_gone(roads, step_between(road, hexes[i - 1], hexes[i]));
    }
    if (!(has_steps ? loses_a_step : is_gone(roads, step_between(road, hexes[0], hexes[0]))))
        return;
    road_change removal = {.name = road->label.name, .is_removal = true};
    write_bytes(&roads->changes, &removal, sizeof removal);
    for (size_t i = 1; i < road->hex_count; i++) {
        hexmap_road_step step = step_between(road, hexes[i - 1], hexes[i]);
        if (!hexmap_equal(step.from, step.to) && !is_gone(roads, step))
            add_step(roads, step);
    }
}

static bool list_changes(road_comparison *roads)
{
    const comparison *maps = roads->maps;
    roads->now_count = sort_steps(&roads->now);
    roads->known_count = sort_steps(&roads->known);
    for (size_t i = 0; i < roads->now_count; i++) {
        hexmap_road_step step = steps_in(&roads->now)[i];
        if (!has_step(&roads->known, roads->known_count, step) && can_be_copied(maps, step))
            add_step(roads, step);
    }
    bool loses_a_step = false;
    for (size_t i = 0; i < roads->known_count; i++)
        loses_a_step |= is_gone(roads, steps_in(&roads->known)[i]);

    size_t work = 0, count = loses_a_step ? hexmap_map_count(maps->copy, HEXMAP_ROADS) : 0;
    for (hexmap_id id = 1; id <= count; id++) {
        const hexmap_road *road = hexmap_map_road(maps->copy, id);
        work += road->hex_count;
        if (!check_reveal_work(maps, work))
            return false;
        remove_gone_steps(roads, road);
    }
    return !roads->changes.failed || problem_out_of_memory(maps->place->error);
}

/* Of two changes to one name, the one that sets it comes first, and is the one that is written. */
static int by_change(const void *left, const void *right)
{
    const road_change *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order != 0 ? order : a->is_removal - b->is_removal;
}

static void write_step(comparison *maps, hexmap_road_step step)
{
    definition defaults = default_definition(HEXMAP_ROADS, NULL);
    hexmap_hex ends[] = {step.from, step.to};
    hexmap_road road = {.hexes = ends,
                        .hex_count = hexmap_equal(step.from, step.to) ? 1 : 2,
                        .cost = step.cost,
                        .one_way = step.one_way,
                        .bridge = step.bridge,
                        .kind = strcmp(step.kind, HEXMAP_DEFAULT_ROAD_KIND) ? step.kind : NULL};
    write_definition(&maps->out, HEXMAP_ROADS, &road,
                     (write_options){.defaults = &defaults, .coords = maps->coords});
}

static bool write_changes(road_comparison *roads)
{
    comparison *maps = roads->maps;
    size_t count = sort_unique(&roads->changes, sizeof(road_change), by_change);
    const road_change *changes = (const void *)roads->changes.data;
    if (count == 0)
        return true;
    if (!check_change_count(maps, count))
        return false;
    write_open_member(&maps->out, "roads", '{');
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && strcmp(changes[i - 1].name, changes[i].name) == 0)
            continue;
        write_key(&maps->out, changes[i].name);
        if (changes[i].is_removal)
            write_null(&maps->out);
        else
            write_step(maps, changes[i].step);
    }
    write_close(&maps->out, '}');
    return true;
}

bool compare_roads(comparison *maps)
{
    writer empty = {.quota = maps->memory->quota};
    road_comparison roads = {.maps = maps, .now = empty, .known = empty, .changes = empty};
    for (size_t i = 0; i < maps->count; i++)
        if (maps->features[i] & HEXMAP_HAS_ROAD)
            gather_steps(&roads, maps->hexes[i]);
    bool is_done = roads.now.failed || roads.known.failed
                       ? problem_out_of_memory(maps->place->error)
                       : check_change_count(maps, step_count(&roads.now)) && list_changes(&roads) &&
                             write_changes(&roads);
    writer_free(&roads.now);
    writer_free(&roads.known);
    writer_free(&roads.changes);
    return is_done;
}
