/* The materials that many models share. */
#pragma once

#include "model.h"

#define MATTE(hex) ((struct material){.color = (hex)})
#define ROUGH(hex) ((struct material){hex, rough, .variety = 0.1})
#define METAL(hex) ((struct material){hex, .shine = 0.5})
#define GLOW(hex) ((struct material){hex, .glows = true})

#define TIMBER ((struct material){0x6e4a30, grained, .variety = 0.08})
#define WOOD ((struct material){0xb98652, grained, .variety = 0.12})
#define BOARDS ((struct material){0xb98652, .texture = boards})
#define MASONRY ((struct material){0xaaa59c, .texture = masonry})
#define STONE ROUGH(0xa3a3a6)
#define IRON METAL(0x3d4048)
#define GOLD METAL(0xf2bd3a)
#define BONE MATTE(0xf2ecd6)
