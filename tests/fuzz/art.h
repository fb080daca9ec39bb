#pragma once

/* The scratch folder, with pictures for maps to name: sheet.png (32x16), tall.png (8x20) and
 * dot.png (1x1). */
const char *art_folder(void);
