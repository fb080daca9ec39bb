#include "cli/load/script.h"

#include "base/array.h"
#include "cli/command.h"
#include "geometry/grid.h"
#include "wire/protocol.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_STEPS = 100000, MAX_SECONDS = 86400 };

const char *script_built_in(const char *name) {
    static const char *const scripts[][2] = {
        {"rest", "wait 60"},
        {"walk", "walk 60 4"},
        {"pan", "sweep 60 60"},
        {"teleport", "wait 0.25..0.75\njump random"},
        {"zoom", "zoom 0.05..0.2 1..2\nzoom 1..4 1..2\njump random"},
        {"edit", "walk 0.1..0.4 4\nedit"},
        {"strategy", "zoom 0.0625\nwalk 0.0167 30\nscatter 10"},
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++)
        if (!strcmp(name, scripts[i][0]))
            return scripts[i][1];
    return NULL;
}

static void skip(struct text *text, size_t size) {
    *text = (struct text){text->bytes + size, text->size - size};
}

/* What comes before the first `stop`, or all of the text. */
static struct text before(struct text text, const char *stop) {
    const char *found = memmem(text.bytes, text.size, stop, strlen(stop));
    return (struct text){text.bytes, found ? (size_t)(found - text.bytes) : text.size};
}

static bool has_word(struct text *line) {
    while (line->size && isspace((unsigned char)line->bytes[0]))
        skip(line, 1);
    return line->size > 0;
}

static struct text take_word(struct text *line) {
    has_word(line);
    struct text word = {line->bytes, 0};
    while (word.size < line->size && !isspace((unsigned char)word.bytes[word.size]))
        word.size++;
    skip(line, word.size);
    return word;
}

static bool read_number(struct text word, double *number) {
    char digits[32];
    return (size_t)snprintf(digits, sizeof digits, "%.*s", TEXT_ARG(word)) == word.size &&
           word.size < sizeof digits && parse_numbers(digits, ',', number, 1);
}

static bool read_range(struct text word, const char *name, double min, double max,
                       struct random_range *range, struct fault *fault) {
    struct text low = before(word, ".."), high = word;
    if (!word.size)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "%s is missing", name);
    if (low.size < word.size)
        skip(&high, low.size + strlen(".."));
    return (read_number(low, &range->low) && read_number(high, &range->high) && min <= range->low &&
            range->low <= range->high && range->high <= max) ||
           FAIL(fault, ISOBAKE_BAD_REQUEST,
                "%s must be a number from %.10g to %.10g, or LOW..HIGH, not '%.*s'", name, min, max,
                TEXT_ARG(word));
}

static bool read_coordinate(struct text word, const char *name, struct coordinate *coordinate,
                            struct fault *fault) {
    coordinate->is_percent = word.size && word.bytes[word.size - 1] == '%';
    word.size -= coordinate->is_percent;
    return read_range(word, name, coordinate->is_percent ? 0 : -GRID_LIMIT,
                      coordinate->is_percent ? 100 : GRID_LIMIT, &coordinate->range, fault);
}

static bool take_place(struct text *line, struct script_step *step, struct fault *fault) {
    struct text word = take_word(line);
    if (text_is(word, "random")) {
        step->x = step->y = (struct coordinate){{0, 100}, true};
        return true;
    }
    return read_coordinate(word, "X", &step->x, fault) &&
           read_coordinate(take_word(line), "Y", &step->y, fault);
}

static bool take_seconds(struct text *line, struct script_step *step, struct fault *fault) {
    return read_range(take_word(line), "SECONDS", 0, MAX_SECONDS, &step->seconds, fault);
}

static bool take_speed(struct text *line, struct script_step *step, struct fault *fault) {
    return read_range(take_word(line), "SPEED", 0.001, 1e6, &step->speed, fault);
}

static bool take_tile(struct text *line, struct script_step *step, struct fault *fault) {
    struct random_range *tile = &step->tile;
    step->has_tile = true;
    return read_range(take_word(line), "TILE", 0, UINT32_MAX, tile, fault) &&
           ((tile->low == floor(tile->low) && tile->high == floor(tile->high)) ||
            FAIL(fault, ISOBAKE_BAD_REQUEST, "TILE must be a whole number"));
}

static bool take_arguments(struct text *line, struct script_step *step, struct fault *fault) {
    switch (step->kind) {
    case STEP_WAIT:
        return take_seconds(line, step, fault);
    case STEP_JUMP:
        return take_place(line, step, fault);
    case STEP_MOVE:
        return take_place(line, step, fault) && take_speed(line, step, fault);
    case STEP_WALK:
    case STEP_SWEEP:
        return take_seconds(line, step, fault) && take_speed(line, step, fault);
    case STEP_ZOOM:
        return read_range(take_word(line), "ZOOM", MIN_ZOOM, MAX_ZOOM, &step->zoom, fault) &&
               (!has_word(line) || take_seconds(line, step, fault));
    case STEP_SCATTER:
        return read_range(take_word(line), "COUNT", 1, SCRIPT_MAX_SCATTER, &step->count, fault) &&
               (!has_word(line) || take_tile(line, step, fault));
    default:
        return !has_word(line) || take_tile(line, step, fault);
    }
}

static bool read_step(struct text line, struct script_step *step, struct fault *fault) {
    static const char *const names[] = {
        [STEP_WAIT] = "wait", [STEP_JUMP] = "jump",      [STEP_MOVE] = "move",
        [STEP_WALK] = "walk", [STEP_SWEEP] = "sweep",    [STEP_ZOOM] = "zoom",
        [STEP_EDIT] = "edit", [STEP_SCATTER] = "scatter"};
    struct text name = take_word(&line);
    for (size_t kind = 0; kind < COUNT_OF(names); kind++) {
        if (text_is(name, names[kind])) {
            step->kind = (enum step_kind)kind;
            return take_arguments(&line, step, fault) &&
                   (!has_word(&line) ||
                    FAIL(fault, ISOBAKE_BAD_REQUEST, "'%.*s' is too much for %s", TEXT_ARG(line),
                         names[kind]));
        }
    }
    return FAIL(fault, ISOBAKE_BAD_REQUEST,
                "'%.*s' is none of wait, jump, move, walk, sweep, zoom, edit and scatter",
                TEXT_ARG(name));
}

static bool add_line(struct load_script *script, struct text line, struct fault *fault) {
    line = before(line, "#");
    if (!has_word(&line))
        return true;
    if (script->count == MAX_STEPS)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "a script has at most %d steps", MAX_STEPS);
    if (!ARRAY_RESERVE(script->steps, script->capacity, script->count + 1))
        return fail_no_memory(fault);
    return read_step(line, &script->steps[script->count++], fault);
}

bool script_parse(struct load_script *script, struct text source, struct fault *fault) {
    *script = (struct load_script){0};
    for (size_t number = 1; source.size; number++) {
        struct text line = before(source, "\n");
        if (!add_line(script, line, fault)) {
            fault_prefix(fault, "line %zu", number);
            script_finish(script);
            return false;
        }
        skip(&source, line.size + (line.size < source.size));
    }
    return script->count || FAIL(fault, ISOBAKE_BAD_REQUEST, "the script has no steps");
}

void script_finish(struct load_script *script) {
    free(script->steps);
    *script = (struct load_script){0};
}
