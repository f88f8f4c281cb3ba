/* Which of a folder's files are maps. */
#include "format/load.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* In sorted order. */
static const struct {
    const char *name, *text;
    bool is_map;
} files[] = {
    {".hidden.json", "{\"format\":\"hexmap/1\"}", false},
    {"LOUD.TMX", "<map/>", true},
    {"broken.json", "{\"format\":", true},
    {"level.json", "{\"format\":\"hexmap/1\",\"import\":{\"file\":\"./level.tmx\"}}", true},
    {"level.tmx", "<map/>", false},
    {"loop.json", "{\"format\":\"hexmap/1\",\"import\":{\"file\":\"loop.json\"}}", true},
    {"no-format.json", "{\"terrains\":{}}", true},
    {"notes.txt", "", false},
    {"old-tileset.json", "{\"tilewidth\":8,\"terrains\":[]}", false},
    {"package.json", "{\"format\":\"esm\"}", false},
    {"plain.json", "{\"format\":\"hexmap/1\"}", true},
    {"schema.json", "{\"properties\":{\"format\":{\"const\":\"hexmap/1\"}}}", false},
    {"tiled.json", "{\"layers\":[],\"tilesets\":[]}", true},
    {"tiled.tmj", "{}", true},
    {"tiles.tsx", "<tileset/>", false},
};

START_TEST(a_folder_gives_only_its_maps)
{
    char folder[] = "/tmp/hexmap-test-XXXXXX";
    ck_assert(mkdtemp(folder) && chdir(folder) == 0);
    ck_assert(mkdir("folder.json", 0700) == 0 && mkfifo("pipe.json", 0600) == 0);
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        FILE *file = fopen(files[i].name, "w");
        ck_assert(file && fputs(files[i].text, file) >= 0 && fclose(file) == 0);
    }
    problem error;
    map_files maps = {0};
    ck_assert(map_files_find("notes.txt", &maps, &error) && map_files_find("./", &maps, &error));

    text_list list = maps.required;
    ck_assert_str_eq(list.items[0], "notes.txt");
    size_t found = 1;
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        remove(files[i].name);
        if (files[i].is_map) {
            ck_assert_uint_lt(found, list.count);
            ck_assert_str_eq(list.items[found++] + strlen("./"), files[i].name);
        }
    }
    ck_assert_uint_eq(list.count, found);
    ck_assert_uint_eq(maps.optional.count, 0);
    map_files_free(&maps);
    ck_assert(remove("folder.json") == 0 && remove("pipe.json") == 0 && remove(folder) == 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_folder_gives_only_its_maps);
}
