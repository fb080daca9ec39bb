#include "cli/connection.h"
#include "cli/output_file.h"

#include <math.h>
#include <stdlib.h>

enum { FIT_MARGIN = 16 };

struct snapshot {
    struct connection connection;
    const char *output, *map, *camera, *viewport, *zoom;
    struct string_list hide, show;
    isobake_view view;
};

static bool read_layers(struct string_list *list, const char *const **names, struct fault *fault) {
    *names = list->count ? list->items : NULL; /* the unused items are null, which ends the list */
    return list->count < FLAG_MAX_VALUES || FAIL(fault, ISOBAKE_TOO_LARGE, "too many layers");
}

static bool read_view(struct snapshot *snapshot, struct fault *fault) {
    isobake_view *view = &snapshot->view;
    double position[2] = {0};
    if (!snapshot->output)
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "name the file to write with -o");
    if (snapshot->camera && !parse_numbers(snapshot->camera, ',', position, 2))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--camera takes X,Y, not '%s'", snapshot->camera);
    if (snapshot->zoom && (!parse_numbers(snapshot->zoom, ',', &view->zoom, 1) || view->zoom <= 0))
        return FAIL(fault, ISOBAKE_BAD_REQUEST, "--zoom takes a number above 0, not '%s'",
                    snapshot->zoom);
    view->x = position[0];
    view->y = position[1];
    return parse_viewport(snapshot->viewport, &view->width, &view->height, fault) &&
           read_layers(&snapshot->hide, &view->hide, fault) &&
           read_layers(&snapshot->show, &view->show, fault);
}

static void aim_at_map(isobake_view *view, const isobake_map_info *info) {
    isobake_camera camera = isobake_camera_make(info->grid, view->width, view->height);
    if (!info->endless)
        isobake_camera_fit(&camera, info->bounds, FIT_MARGIN);
    isobake_point middle = {view->width / 2.0, view->height / 2.0};
    isobake_camera_zoom_at(&camera, middle,
                           view->zoom > 0 ? view->zoom : fmin(isobake_camera_zoom(&camera), 1));
    isobake_view_follow(view, &camera);
}

static bool take(struct snapshot *snapshot, isobake_client *client, struct fault *fault) {
    char name[MAX_NAME_BYTES + 1];
    isobake_map_info info;
    isobake_view view = snapshot->view;
    const isobake_picture *picture;
    if (!choose_map(client, snapshot->map, name, &info, fault))
        return false;
    view.map = name;
    if (!snapshot->camera)
        aim_at_map(&view, &info);
    return succeeded(client, isobake_render(client, &view, &picture, NULL), fault) &&
           output_file_save(snapshot->output, picture->pixels, picture->pixels_size, fault);
}

static int run(int argc, char **argv) {
    struct snapshot snapshot = {.viewport = "1280x720",
                                .view = {.size = sizeof snapshot.view, .format = ISOBAKE_PNG}};
    isobake_view *view = &snapshot.view;
    const struct flag flags[] = {
        {"output", 'o', "FILE", "The PNG to write; - is standard output",
         .string = &snapshot.output},
        {"map", 0, "NAME", "The map (default: the daemon's first)", .string = &snapshot.map},
        {"camera", 0, "X,Y", "The grid position at the centre (default: the map's middle)",
         .string = &snapshot.camera},
        {"zoom", 0, "ZOOM", "From 1/64 to 8 (default: 1 with --camera, else all of the map)",
         .string = &snapshot.zoom},
        {"viewport", 0, "WxH", "The picture's size (default 1280x720)",
         .string = &snapshot.viewport},
        {"background", 0, "COLOR", "#rrggbb or #rrggbbaa (default: transparent)",
         .string = &view->background},
        {"nearest", 0, NULL, "Scale without smoothing", .present = &view->nearest},
        {"time-ms", 0, "MS", "The time, for animated tiles", .number = &view->time_ms,
         .max = MAX_SAFE_INTEGER},
        {"hide", 0, "LAYER", "Leave a layer out; may be repeated", .strings = &snapshot.hide},
        {"show", 0, "LAYER", "Draw a hidden layer; may be repeated", .strings = &snapshot.show},
        CONNECTION_FLAGS(snapshot.connection),
        {0},
    };
    int status;
    struct fault fault;
    if (!command_parse(&snapshot_command, flags, argc, argv, NULL, &status))
        return status;
    if (!read_view(&snapshot, &fault))
        return command_misused(&snapshot_command, "%s", fault.message);
    isobake_client *client = connection_open(&snapshot.connection, (isobake_options){0}, &fault);
    bool ok = client && take(&snapshot, client, &fault);
    isobake_client_destroy(client);
    return ok ? EXIT_SUCCESS : command_failed(&fault);
}

const struct command snapshot_command = {"snapshot", "-o FILE [OPTION]...",
                                         "Save a view of a daemon's map as a PNG file.", run};
