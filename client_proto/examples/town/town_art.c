#include "town_art.h"

enum { W = 96, H = 120, FOOT_X = W / 2, FOOT_Y = 104 };

#define RGB(hex) (0xff000000u | ((hex)&0xff) << 16 | ((hex)&0xff00) | (hex) >> 16)
#define SHADOW 0x48000000u

/* Its centre is measured from the foot, rightwards and upwards. */
struct oval {
    double x, y, half_w, half_h;
    uint32_t color;
};

static void send(isobake_client *client, const char *map, const char *name,
                 const struct oval *ovals) {
    uint32_t pixels[H][W] = {{0}};
    for (const struct oval *oval = ovals; oval->color; oval++) {
        for (int y = 0; y < H; y++) {
            for (int x = 0; x < W; x++) {
                double u = (x + 0.5 - FOOT_X - oval->x) / oval->half_w;
                double v = (FOOT_Y - y - 0.5 - oval->y) / oval->half_h;
                pixels[y][x] = u * u + v * v <= 1 ? oval->color : pixels[y][x];
            }
        }
    }
    isobake_image image = {
        sizeof image,       map,    name,  ISOBAKE_RGBA, W, H, {pixels, sizeof pixels},
        .has_anchor = true, FOOT_X, FOOT_Y};
    isobake_ticket ticket;
    if (isobake_put_image(client, &image, &ticket) == ISOBAKE_PENDING)
        isobake_forget(client, ticket);
}

const char *art_walker(int coat, bool striding) {
    static const char *const names[][2] = {{"blue", "blue step"},
                                           {"plum", "plum step"},
                                           {"teal", "teal step"},
                                           {"ochre", "ochre step"},
                                           {"player", "player step"}};
    return names[coat][striding];
}

static void send_walker(isobake_client *client, const char *map, int coat, bool striding) {
    static const uint32_t coats[] = {RGB(0x3b62b5), RGB(0x80489c), RGB(0x1f7f7a), RGB(0xb87a1e),
                                     RGB(0xe02828)};
    double step = striding ? 4 : 2, hat = coat == ART_PLAYER_COAT ? 10 : 5;
    const struct oval ovals[] = {{0, 0, 10, 4, SHADOW},
                                 {-step, 6, 2, 7, RGB(0x33302e)},
                                 {step, 6, 2, 7, RGB(0x33302e)},
                                 {0, 18, 7, 10, coats[coat]},
                                 {0, 31, 5, 5, RGB(0xedc39c)},
                                 {0, 35, hat, 2.5, hat > 5 ? RGB(0xffe14d) : RGB(0x4a3222)},
                                 {.color = 0}};
    send(client, map, art_walker(coat, striding), ovals);
}

void art_send(isobake_client *client, const char *map) {
    static const struct oval tree[] = {{4, -1, 27, 11, SHADOW},
                                       {0, 22, 5, 25, RGB(0x6b4a2f)},
                                       {14, 52, 25, 19, RGB(0x2c6234)},
                                       {-15, 54, 24, 19, RGB(0x36743b)},
                                       {0, 72, 26, 22, RGB(0x3f8542)},
                                       {-8, 78, 13, 10, RGB(0x58a052)},
                                       {.color = 0}};
    send(client, map, ART_TREE, tree);
    for (int coat = 0; coat <= ART_PLAYER_COAT; coat++)
        for (int striding = 0; striding < 2; striding++)
            send_walker(client, map, coat, striding);
}
