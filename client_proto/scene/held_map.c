#include "scene/held_map.h"

#include <stdlib.h>

void held_layers_finish(struct held_layers *layers) {
    for (size_t i = 0; i < layers->count; i++)
        free(layers->items[i].name);
    free(layers->items);
    *layers = (struct held_layers){0};
}

void held_map_finish(struct held_map *map) {
    held_layers_finish(&map->layers);
    place_table_finish(&map->places);
    held_sprites_finish(&map->sprites);
    held_sheets_finish(&map->sheets);
    *map = (struct held_map){0};
}
