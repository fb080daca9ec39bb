#include "support/art_library.h"

#include "support/map_files.h"
#include "support/testing.h"

#include <unistd.h>

enum { DISTINCT_IMAGES = 12 };

#define MAP "<map orientation='isometric' width='%d' height='1' tilewidth='64' tileheight='32'>"

/* Beyond the first few, each is a link to one file: the loader cannot tell without reading it. */
static void write_images(int count) {
    static int written;
    static char last[4096];
    for (; written < count; written++) {
        char path[sizeof last];
        snprintf(path, sizeof path, "%s/library-%d.png", scratch_folder(), written);
        if (written < DISTINCT_IMAGES) {
            write_plain_png(path, 512, 256, 0xff000000u | (uint32_t)written);
            snprintf(last, sizeof last, "%s", path);
        } else {
            assert_int_equal(link(last, path), 0);
        }
    }
}

const char *write_library_map(const char *name, int count, int used) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    write_images(count);
    fprintf(file, MAP "<tileset>", used);
    for (int i = 0; i < count; i++)
        fprintf(file, "<tile id='%d'><image source='library-%d.png'/></tile>\n", i, i);
    fputs("</tileset><layer name='floor'><data encoding='csv'>", file);
    for (int i = 0; i < used; i++)
        fprintf(file, "%s%d", i ? "," : "", i + 1);
    fputs("</data></layer></map>", file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *write_scaled_objects(const char *name, int count, int side) {
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    write_images(1);
    fprintf(file, MAP "<tileset><tile id='0'><image source='library-0.png'/></tile></tileset>", 1);
    fputs("<objectgroup>", file);
    for (int i = 0; i < count; i++)
        fprintf(file, "<object gid='1' x='%d' width='%d' height='%d'/>\n", i, side + i % 150,
                side + i / 150);
    fputs("</objectgroup></map>", file);
    assert_int_equal(fclose(file), 0);
    return path;
}
