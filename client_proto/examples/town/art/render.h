/* Draws a model in the map's projection, by casting rays. */
#pragma once

#include "canvas.h"
#include "model.h"

/* The model's origin goes `foot` pixels above the middle of the frame's bottom edge. */
void render(const struct model *model, struct canvas *canvas, int frame, int foot);
