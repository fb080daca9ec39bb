#include "engine/tiled/document.h"

#include "engine/tiled/color_names.h"

#include <math.h>
#include <stdlib.h>

const struct element *element_child(const struct element *parent, const char *name) {
    const struct element *child = parent ? parent->first : NULL;
    while (child && strcmp(child->name, name))
        child = child->next;
    return child;
}

static const struct element *member_from(const struct element *element, const char *tag) {
    while (element && element->kind != ELEMENT_OBJECT &&
           (element->kind != ELEMENT_TAG || (tag && strcmp(element->name, tag))))
        element = element->next;
    return element;
}

const struct element *element_first(const struct element *parent, const char *list,
                                    const char *tag) {
    if (parent && parent->kind != ELEMENT_TAG && list)
        parent = element_child(parent, list);
    return parent ? member_from(parent->first, tag) : NULL;
}

const struct element *element_next(const struct element *member, const char *tag) {
    return member_from(member->next, tag);
}

const char *element_string(const struct element *parent, const char *name, const char *fallback) {
    const struct element *child = element_child(parent, name);
    return child ? child->text : fallback;
}

bool text_to_number(const char *text, double *number) {
    char *end;
    *number = strtod(text, &end);
    return end > text && !end[strspn(end, " \t\r\n")] && isfinite(*number);
}

/* An empty value counts as none, as it does in Tiled. */
static const struct element *value_of(const struct element *parent, const char *name) {
    const struct element *child = element_child(parent, name);
    return child && (*child->text || child->kind != ELEMENT_STRING) ? child : NULL;
}

static bool refuse(const struct element *value, const char *expected, struct fault *fault) {
    return FAIL_AT(value, fault, ISOBAKE_BAD_MAP, "%s is '%.40s', which is not %s", value->name,
                   value->text, expected);
}

bool element_number(const struct element *parent, const char *name, double min, double max,
                    double *value, struct fault *fault) {
    const struct element *child = value_of(parent, name);
    if (!child)
        return true;
    if (!text_to_number(child->text, value))
        return refuse(child, "a number", fault);
    return (*value >= min && *value <= max) ||
           FAIL_AT(child, fault, *value > max ? ISOBAKE_TOO_LARGE : ISOBAKE_BAD_MAP,
                   "%s is %.40s, but must be from %.0f to %.0f", name, child->text, min, max);
}

bool element_int(const struct element *parent, const char *name, int32_t min, int32_t max,
                 int32_t *value, struct fault *fault) {
    double number = *value;
    if (!element_number(parent, name, min, max, &number, fault))
        return false;
    *value = (int32_t)number;
    return *value == number || refuse(element_child(parent, name), "a whole number", fault);
}

bool element_bool(const struct element *parent, const char *name, bool *value,
                  struct fault *fault) {
    const struct element *child = value_of(parent, name);
    if (!child)
        return true;
    *value = !strcmp(child->text, "1") || !strcasecmp(child->text, "true");
    return *value || !strcmp(child->text, "0") || !strcasecmp(child->text, "false") ||
           refuse(child, "true or false", fault);
}

static bool color_from_digits(const char *digits, uint32_t *argb) {
    size_t length = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[length] || (length != 8 && (!length || length % 3 || length > 12)))
        return false;
    uint64_t number = strtoull(digits, NULL, 16);
    *argb = length == 8 ? (uint32_t)number : 0xff000000u;
    /* Without an alpha, a channel may have 1 to 4 digits. */
    uint64_t bits = length / 3 * 4, most = (UINT64_C(1) << bits) - 1;
    for (unsigned channel = 0; length != 8 && channel < 3; channel++)
        *argb |= (uint32_t)(((number >> channel * bits & most) * 255 + most / 2) / most)
                 << 8 * channel;
    return true;
}

bool element_color(const struct element *parent, const char *name, uint32_t *value,
                   struct fault *fault) {
    const struct element *child = value_of(parent, name);
    if (!child)
        return true;
    uint32_t argb;
    /* Tiled puts a # before the value of `trans`, so a colour's name never works there. */
    bool takes_names = strcmp(name, "trans") != 0;
    if (!color_from_digits(child->text + (*child->text == '#'), &argb) &&
        !(takes_names && color_from_name(child->text, &argb)))
        return refuse(child, "a colour such as #rrggbb or #aarrggbb", fault);
    *value = (argb & 0xff00ff00) | (argb >> 16 & 0xff) | (argb & 0xff) << 16;
    return true;
}

bool element_word(const struct element *parent, const char *name, const char *const *words,
                  int *value, struct fault *fault) {
    const struct element *child = value_of(parent, name);
    for (int i = 0; child && words[i]; i++) {
        if (!strcasecmp(child->text, words[i])) {
            *value = i;
            return true;
        }
    }
    return !child || refuse(child, "a value that Tiled defines", fault);
}

bool element_require(const struct element *parent, const char *name, struct fault *fault) {
    return value_of(parent, name) || FAIL_AT(parent, fault, ISOBAKE_BAD_MAP, "%s is missing", name);
}
