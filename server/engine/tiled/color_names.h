/* The colour keywords of SVG 1.1, which Tiled reads but never writes. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* As 0xAARRGGBB, whatever the case of the letters. False if no colour has the name. */
bool color_from_name(const char *name, uint32_t *argb);
