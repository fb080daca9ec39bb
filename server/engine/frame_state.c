#include "engine/frame_state.h"

#include "engine/frame/stand_ins.h"

static void clean_up(struct task *task, void *state) {
    struct frame_state *frame = state;
    struct engine_session *session = session_of(task);
    bool will_ask_again = !task->failed && !task->group->is_cancelled;
    view_chunks_release(&frame->chunks, will_ask_again ? &session->prefetch.pending : NULL);
    draw_list_pool_return(&session->engine->draw_lists, &frame->sprites);
    sprite_batch_clear(&frame->moved);
    map_def_unref(frame->art_def);
    map_unref(frame->view.map);
}

struct frame_state *frame_state_create(struct task *task) {
    struct engine *engine = engine_of(task);
    struct frame_state *frame = task_new_state(task, sizeof *frame, clean_up);
    if (!frame)
        return NULL;
    frame->chunks.task = task;
    frame->chunks.bakes = &engine->bakes;
    frame->chunks.view = &frame->view;
    frame->sprites = draw_list_pool_take(&engine->draw_lists);
    return frame;
}

bool frame_state_must_wait(const struct frame_state *frame, const struct map_entry *entry) {
    return frame->moves->count && (entry->lock_holders[LOCK_SPRITES] ||
                                   sprite_updates_need_art(frame->moves, entry->map->def));
}

static bool prepare_art(struct task *task, void *state) {
    const struct frame_state *frame = state;
    return sprite_updates_prepare_art(frame->moves, frame->art_def, &task->fault);
}

bool frame_state_wait(struct frame_state *frame, const struct map_entry *entry, task_step *step,
                      void *state) {
    struct task *task = frame->chunks.task;
    if (entry->lock_holders[LOCK_SPRITES])
        return map_registry_await_unlock(&engine_of(task)->maps, task);
    map_def_unref(frame->art_def);
    frame->art_def = map_def_ref(entry->map->def);
    return task_add(task, ON_BACKGROUND, prepare_art, frame) &&
           task_add(task, ON_FRAME_THREAD, step, state);
}

bool frame_state_take_view(struct frame_state *frame, const struct map_entry *entry) {
    struct fault *fault = &frame->chunks.task->fault;
    if (frame->view.map && frame->view.revision == entry->revision)
        return true;

    struct view view;
    if (!view_resolve(&view, frame->request, entry, fault))
        return false;
    draw_list_clear(&frame->sprites);
    map_unref(frame->view.map);
    map_ref(view.map);
    frame->view = view;
    frame->shown = view.params.layers;
    if (!view_list_sorted_layers(&frame->view, entry, &frame->sprites, fault))
        return false;
    frame->chunks.source = stamp_source_of(view.map, &frame->view.params, &entry->history);
    return true;
}

bool frame_state_check_moves(struct frame_state *frame, const struct map_entry *entry) {
    struct task *task = frame->chunks.task;
    frame->moved.sprites = task_new_array(task, frame->moves->count, sizeof(struct sprite));
    return frame->moved.sprites && sprite_batch_fill(&frame->moved, frame->moves, entry->sprites,
                                                     entry->map->def, 0, &task->fault);
}

bool frame_state_order_chunks(struct frame_state *frame) {
    struct view_chunks *chunks = &frame->chunks;
    struct engine_session *session = session_of(chunks->task);
    chunks->lender = session->lender;
    if (!view_chunks_hold(chunks))
        return false;
    prefetch_follow(&session->prefetch, chunks, uv_now(session->engine->runner.loop));
    if (!view_chunks_order(chunks))
        return false;
    stand_ins_find(chunks, &session->prefetch.pending, &session->drawn);
    prefetch_order(&session->prefetch, chunks);
    return true;
}

/* Moves that change nothing are not noted as a change. Otherwise two clients that repeat their
 * moves after every change would wake each other for ever. */
void frame_state_make_moves(struct frame_state *frame, struct map_entry *entry) {
    if (!sprite_batch_changes(&frame->moved, entry->sprites))
        return;
    sprite_batch_apply(&frame->moved, entry->sprites, entry->map->def);
    map_entry_note_sprites(entry);
}

bool frame_state_take_sprites(struct frame_state *frame, struct map_entry *entry) {
    frame_state_make_moves(frame, entry);
    return view_list_sprites(&frame->view, entry, &frame->sprites, &frame->chunks.task->fault);
}
