#include "canvas.h"

#include <png.h>
#include <stdio.h>
#include <stdlib.h>

struct color blend(struct color under, struct color over) {
    double alpha = over.alpha + under.alpha * (1 - over.alpha);
    return (struct color){mix(under.rgb, over.rgb, alpha > 0 ? over.alpha / alpha : 0), alpha};
}

static uint8_t to_byte(double value) {
    return (uint8_t)lround(255 * fmin(fmax(value, 0), 1));
}

void canvas_set(struct canvas *canvas, int frame, int x, int y, struct color color) {
    x += frame % canvas->columns * canvas->frame_w;
    y += frame / canvas->columns * canvas->frame_h;
    uint8_t *pixel = canvas->pixels + 4 * (y * canvas->columns * canvas->frame_w + x);
    pixel[0] = to_byte(color.rgb.x);
    pixel[1] = to_byte(color.rgb.y);
    pixel[2] = to_byte(color.rgb.z);
    pixel[3] = to_byte(color.alpha);
}

bool canvas_draw(struct canvas canvas, void (*draw)(struct canvas *canvas, int frame),
                 const char *path) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = canvas.columns * canvas.frame_w,
                       .height = canvas.rows * canvas.frame_h,
                       .format = PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST,
                       .message = "out of memory"};
    canvas.pixels = calloc(image.height, 4 * image.width);
    for (int frame = 0; canvas.pixels && frame < canvas.columns * canvas.rows; frame++)
        draw(&canvas, frame);
    bool saved = canvas.pixels && png_image_write_to_file(&image, path, 0, canvas.pixels, 0, NULL);
    if (!saved)
        fprintf(stderr, "town_art: cannot write %s: %s\n", path, image.message);
    free(canvas.pixels);
    return saved;
}
