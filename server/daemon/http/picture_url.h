/* What the URL of a picture asks for. docs/http.md has the routes and their parameters. */
#pragma once

#include "engine/picture.h"

/* Fills a zeroed request from the path after "/maps/", and from the query. For a step on the frame
 * thread. Fails with `unknown_op` if the path is no route. */
bool parse_picture_url(struct task *task, struct text path, struct text query,
                       struct render_request *request);

/* The query's `token`, or an empty text if it has none. False on failure. */
bool find_query_token(struct task *task, struct text query, struct text *token);
