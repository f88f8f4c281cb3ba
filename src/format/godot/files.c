/* Finds and parses the files that a scene refers to. A res:// path starts at project.godot. */
#include "format/godot/scene.h"

enum {
    FILES_MAX = 4096,
    FOLDERS_UP_MAX = 24
};

static const char RES[] = "res://";

/* Reads the nearest file of that relative path, in the scene's folder or one above it. */
static const char *read_nearest(const map_model *model, const char *name, size_t limit,
                                writer *text)
{
    for (int up = 0; name && up <= FOLDERS_UP_MAX; up++) {
        const char *path = path_beside(model->source->path, name, model->memory);
        text->length = 0;
        if (path && model->source->read_file(path, limit, text, model->error))
            return path;
        if (!path || text->failed)
            break;
        name = arena_format(model->memory, "../%s", name);
        if (up == FOLDERS_UP_MAX)
            return "";
    }
    problem_out_of_memory(model->error);
    return NULL;
}

/* Gives the path that it read. NULL on failure. */
static const char *read_external(godot_scene *scene, const char *referrer, const char *name,
                                 writer *text)
{
    const map_model *model = scene->model;
    size_t limit = MAP_FILE_MAX - scene->bytes_read;
    if (starts_with(name, RES)) {
        if (!scene->project &&
            !(scene->project = read_nearest(model, "project.godot", limit, text)))
            return NULL;
        name += strlen(RES);
        referrer = scene->project;
    }
    if (!referrer[0]) {
        const char *path = read_nearest(model, name, limit, text);
        return path && path[0] ? path : NULL;
    }
    const char *path = path_beside(referrer, name, model->memory);
    text->length = 0;
    if (!path)
        problem_out_of_memory(model->error);
    return path && model->source->read_file(path, limit, text, model->error) ? path : NULL;
}

static godot_file *parse_external(godot_scene *scene, const char *referrer, const char *name)
{
    writer text = {0};
    const char *path = read_external(scene, referrer, name, &text);
    godot_file *file = NULL;
    if (path && check_not_empty((text_span){text.data, text.length}, scene->model->error)) {
        scene->bytes_read += text.length;
        file = godot_parse((text_span){text.data, text.length}, scene->model->error);
    }
    writer_free(&text);
    if (file)
        file->path = path;
    return file;
}

const godot_file *open_external(godot_scene *scene, const godot_section *external)
{
    const map_model *model = scene->model;
    const char *referrer = external->file->path;
    const char *name = external->path ? external->path : "";
    const char *key = starts_with(name, RES) ? name : path_beside(referrer, name, model->memory);
    godot_file *file = key ? key_table_item(&scene->files, key) : NULL;
    if (file)
        return file;
    if (!key)
        problem_out_of_memory(model->error);
    else if (++scene->files_opened > FILES_MAX)
        problem_set(model->error, PROBLEM_OVER_LIMIT, NULL,
                    "the scene uses more than the limit of %d files; save its tile layers as a "
                    "scene of their own",
                    FILES_MAX);
    else if (!(file = parse_external(scene, referrer, name)))
        problem_prefix(model->error, name);
    return file && key_table_put(&scene->files, key, file, model->error) ? file : NULL;
}

const godot_section *open_resource(godot_scene *scene, const godot_file *file,
                                   const json_node *reference)
{
    const godot_section *section = godot_reference(file, reference);
    if (section && strcmp(section->tag, "ext_resource") == 0) {
        const godot_file *other = open_external(scene, section);
        if (!other)
            return NULL;
        section = other->resource;
    }
    if (!section)
        problem_set(scene->model->error, PROBLEM_BAD_MAP, NULL,
                    "%.100s leads to no resource; save the scene again from Godot",
                    node_text(reference));
    return section;
}
