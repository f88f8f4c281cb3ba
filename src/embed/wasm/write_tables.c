/* Prints, as C, the table that tables.h declares. It is built with the real libunistring. */
#include "embed/wasm/tables.h"

#include <stdio.h>
#include <stdlib.h>
#include <unicase.h>
#include <uninorm.h>

int main(void)
{
    static unicode_mapping found[2 * CODE_POINT_COUNT];
    size_t count = 0;
    for (ucs4_t code = 0; code < CODE_POINT_COUNT; code++) {
        if (code >= SYLLABLE_FIRST && code < SYLLABLE_FIRST + SYLLABLE_COUNT)
            continue;
        if (uc_tolower(code) != code)
            found[count++] = (unicode_mapping){code, 0, uc_tolower(code)};
        ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];
        if (uc_canonical_decomposition(code, parts) == 2 &&
            uc_composition(parts[0], parts[1]) == code)
            found[count++] = (unicode_mapping){parts[0], parts[1], code};
    }
    qsort(found, count, sizeof *found, compare_mappings);

    puts("#include \"embed/wasm/tables.h\"\nunicode_mapping unicode_mappings[] = {");
    unicode_mapping last = {0};
    for (size_t i = 0; i < count; last = found[i++])
        printf("    {%#x, %#x, %#x},\n", found[i].first - last.first, found[i].second - last.second,
               found[i].result - last.result);
    printf("};\nconst size_t unicode_mapping_count = %zu;\n", count);
    return fflush(stdout) == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
