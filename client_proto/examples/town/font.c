#include "font.h"

/* Each strip is a row of names over the rows of their dots. */
static const char *const strips[][1 + FONT_HEIGHT] = {
    {
        "A     B     C     D     E     F     G     H     I     J     K     L     M     N     O    ",
        " ###  ####   ###  ####  ##### #####  ###  #   #  ###      # #   # #     #   # #   #  ### ",
        "#   # #   # #   # #   # #     #     #   # #   #   #       # #  #  #     ## ## ##  # #   #",
        "#   # #   # #     #   # #     #     #     #   #   #       # # #   #     # # # # # # #   #",
        "##### ####  #     #   # ####  ####  #  ## #####   #       # ##    #     #   # #  ## #   #",
        "#   # #   # #     #   # #     #     #   # #   #   #       # # #   #     #   # #   # #   #",
        "#   # #   # #   # #   # #     #     #   # #   #   #   #   # #  #  #     #   # #   # #   #",
        "#   # ####   ###  ####  ##### #      ###  #   #  ###   ###  #   # ##### #   # #   #  ### ",
    },
    {
        "P     Q     R     S     T     U     V     W     X     Y     Z     0     1     2     3    ",
        "####   ###  ####   #### ##### #   # #   # #   # #   # #   # #####  ###    #    ###  #### ",
        "#   # #   # #   # #       #   #   # #   # #   # #   # #   #     # #   #  ##   #   #     #",
        "#   # #   # #   # #       #   #   # #   # #   #  # #   # #     #  #  ##   #       #     #",
        "####  #   # ####   ###    #   #   # #   # #   #   #     #     #   # # #   #     ##   ### ",
        "#     # # # #  #      #   #   #   #  # #  # # #  # #    #    #    ##  #   #    #        #",
        "#     #  #  #   #     #   #   #   #  # #  ## ## #   #   #   #     #   #   #   #         #",
        "#      ## # #   # ####    #    ###    #   #   # #   #   #   #####  ###   ###  ##### #### ",
    },
    {
        "4     5     6     7     8     9     .     ,     :     !     /     -     @    ",
        "#   # #####  ###  #####  ###   ###                      #       #            ",
        "#   # #     #         # #   # #   #                     #      #        ## ##",
        "#   # ####  #        #  #   # #   #              #      #      #        #####",
        "#####     # ####    #    ###   ####                     #     #    ###  #####",
        "    #     # #   #   #   #   #     #                     #    #           ### ",
        "    # #   # #   #   #   #   #     #        #     #           #            #  ",
        "    #  ###   ###    #    ###   ###   #    #             #   #                ",
    },
};

static void draw_letter(SDL_Renderer *renderer, int x, int y, int size, char letter) {
    SDL_Rect dots[FONT_HEIGHT * FONT_ADVANCE];
    int count = 0;
    for (size_t strip = 0; strip < SDL_arraysize(strips); strip++) {
        const char *name = SDL_strchr(strips[strip][0], SDL_toupper((unsigned char)letter));
        for (int row = 0; name && row < FONT_HEIGHT; row++)
            for (int column = 0; column < FONT_ADVANCE - 1; column++)
                if (strips[strip][1 + row][name - strips[strip][0] + column] == '#')
                    dots[count++] = (SDL_Rect){x + column * size, y + row * size, size, size};
    }
    SDL_RenderFillRects(renderer, dots, count);
}

static void draw_line(SDL_Renderer *renderer, int x, int y, int size, SDL_Color color,
                      const char *text) {
    SDL_SetRenderDrawColor(renderer, color.r, color.g, color.b, color.a);
    for (; *text; text++, x += FONT_ADVANCE * size)
        if (*text != ' ')
            draw_letter(renderer, x, y, size, *text);
}

void font_draw(SDL_Renderer *renderer, int x, int y, int size, SDL_Color color, const char *text) {
    draw_line(renderer, x + 2, y + 2, size, (SDL_Color){0, 0, 0, color.a}, text);
    draw_line(renderer, x, y, size, color, text);
}
