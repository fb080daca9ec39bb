#include "client/change_log.h"

#include "client/change_rules.h"

#include <stdlib.h>

enum {
    MAX_BATCH_BYTES = 256 << 10, /* of the items in one request that the log writes */
    MAX_SCRATCH_BYTES = 64 << 10
};

bool is_change(struct wire_parser *parser, isobake_bytes request) {
    struct fault fault;
    const wire_value *body = wire_parse(parser, request.data, request.size, &fault);
    /* A request that cannot be parsed for lack of memory counts as a change, so that it is not
     * silently lost. */
    return !body || is_change_operation(text_in(wire_find(body, "op"))) || wire_find(body, "moves");
}

struct change_log *change_log_create(size_t budget) {
    struct change_log *log = calloc(1, sizeof *log);
    if (log)
        change_store_init(&log->store, budget);
    return log;
}

void change_log_destroy(struct change_log *log) {
    change_store_clear(&log->store);
    wire_writer_finish(&log->scratch);
    wire_parser_finish(&log->parser);
    free(log);
}

void change_log_clear(struct change_log *log) {
    change_store_clear(&log->store);
}

bool change_log_add(struct change_log *log, const wire_value *request, struct fault *fault) {
    struct change change = {log, request, hash_value(0, wire_find(request, "map")), fault};
    log->serial++;
    bool ok = change_apply_rule(&change);
    if (log->scratch.capacity > MAX_SCRATCH_BYTES)
        wire_writer_finish(&log->scratch);
    return ok;
}

/* The record at `link`, or if that is the end of the group, the first of a later group. */
static const struct change_record *record_from(const struct change_log *log, int group,
                                               struct list *link) {
    while (link == &log->store.groups[group]) {
        if (++group == CHANGE_GROUP_COUNT)
            return NULL;
        link = log->store.groups[group].next;
    }
    return change_record_of(link);
}

struct change_cursor change_log_first(const struct change_log *log) {
    return (struct change_cursor){record_from(log, 0, log->store.groups[0].next)};
}

/* Lists of objects are never joined, since one must not have an id twice. */
static bool headers_match(const struct change_header *a, const struct change_header *b) {
    return a == b || (strcmp(a->list, "objects") != 0 && a->size == b->size &&
                      !memcmp(a->members, b->members, a->size));
}

void change_log_write_next(const struct change_log *log, struct change_cursor *cursor,
                           struct wire_writer *out) {
    const struct change_record *record = cursor->record;
    const struct change_header *header = record->header;
    wire_put_members(out, header->member_count, header->members, header->size);
    if (!header->list) {
        cursor->record = record_from(log, header->group, record->in_group.next);
        return;
    }
    wire_open_array(out, header->list);
    do {
        wire_put_members(out, 1, record->item, record->size);
        record = record_from(log, header->group, record->in_group.next);
    } while (record && headers_match(header, record->header) && out->size < MAX_BATCH_BYTES);
    wire_close(out);
    cursor->record = record;
}
