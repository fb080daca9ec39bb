/* A player for scripts. It sends SDL's own events, and moves the game in fixed steps. It waits for
 * the daemon wherever an answer matters, so that every run is the same. */
#pragma once

#include "input.h"

struct robot {
    struct game *game;
    struct input input;
    unsigned facings; /* a bit for each in which the hero has walked */
    double highest;   /* the hero's greatest z */
};

void robot_idle(struct robot *robot, int ms);
void robot_hold(struct robot *robot, SDL_Keycode key, int ms);
void robot_press(struct robot *robot, SDL_Keycode key);
void robot_turn_wheel(struct robot *robot, int notches);

/* Waits until the game's frame lacks nothing. */
bool robot_look(struct robot *robot);

/* Clicks where a place is drawn, and fights on until the hero has stopped. */
bool robot_click(struct robot *robot, isobake_tile cell, double z);

/* Draws the game, and gives the picture, or null. The caller frees it. */
SDL_Surface *robot_screenshot(struct robot *robot);

/* Draws the game, and adds up the colours around a cell. Gives -1 on failure. */
int robot_brightness(struct robot *robot, isobake_tile cell);
