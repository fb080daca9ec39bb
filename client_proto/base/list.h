/* An intrusive, circular, doubly linked list. Adding a member never allocates. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

struct list {
    struct list *previous, *next;
};

#define container_of(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove `link`, and no other member. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `link` is a name to declare */
#define list_for_each(link, head)                                                                  \
    for (struct list *link = (head)->next, *link##_after = link->next; link != (head);             \
         link = link##_after, link##_after = link->next)
/* NOLINTEND(bugprone-macro-parentheses) */

/* Makes an empty list, or a link that is in none. */
static inline void list_init(struct list *link) {
    link->previous = link->next = link;
}

static inline bool list_is_empty(const struct list *head) {
    return head->next == head;
}

static inline void list_append(struct list *head, struct list *link) {
    link->previous = head->previous;
    link->next = head;
    head->previous->next = link;
    head->previous = link;
}

/* Does nothing to a link that is in no list. */
static inline void list_remove(struct list *link) {
    link->previous->next = link->next;
    link->next->previous = link->previous;
    list_init(link);
}

/* Moves every member of `from` to the end of `head`. */
static inline void list_take_all(struct list *head, struct list *from) {
    if (list_is_empty(from))
        return;
    from->next->previous = head->previous;
    head->previous->next = from->next;
    from->previous->next = head;
    head->previous = from->previous;
    list_init(from);
}
