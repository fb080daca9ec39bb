/* Saving a served map as Tiled's files. The rules of map_data.h hold here. */
#ifndef ISOBAKE_EXPORT_H
#define ISOBAKE_EXPORT_H

#include <isobake/map_data.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum isobake_map_format {
    ISOBAKE_TMX = 0,
    ISOBAKE_TMJ = 1,
} isobake_map_format;

typedef struct isobake_file {
    const struct isobake_file *next; /* The next, or null. */
    const char *name;                /* A relative path that stays inside one folder. */
    isobake_bytes bytes;             /* Its contents. */
} isobake_file;

typedef struct isobake_files {
    const isobake_file *first; /* A linked list: the map, and then all that it needs. */
    size_t count;              /* Its length. */
} isobake_files;

/* The map as it is now, edits included. Free the result with isobake_free(). */
ISOBAKE_API isobake_status isobake_export_map(isobake_client *client, const char *map,
                                              isobake_map_format format,
                                              const isobake_files **files, isobake_ticket *ticket);

/* Writes the files into `folder`, which is made if it is missing. No older file is replaced until
 * all the new ones are on the disk, and the map's file is replaced last. It waits for the disk, and
 * any thread may call it. `error` may be null. */
ISOBAKE_API isobake_status isobake_write_files(const isobake_files *files, const char *folder,
                                               isobake_error *error);

#ifdef __cplusplus
}
#endif
#endif
