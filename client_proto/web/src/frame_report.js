// What the `frame` event tells: a reply to `scenery`, in the shape of a reply to `frame`.
import { Viewport } from "./projection.js";
import { rectOf } from "./scene/box.js";
import { cssColor } from "./scene/color.js";

/** @import { ComposedFrame } from "./frame_types.js" */
/** @import { Chunk, Frame, Reply } from "./types.js" */
/** @import { ViewRequest } from "./view_request.js" */
/** @import { HeldMap } from "./scene/held_map.js" */

/** @type {(reply: Reply, view: ViewRequest, map: HeldMap, composed: ComposedFrame | undefined) => Frame} */
export function frameOf(reply, view, map, composed) {
    const viewport = new Viewport(map.grid, view.camera, view.viewport), { level } = viewport;
    const listed = new Map(/** @type {Chunk[]} */ (reply.chunks).map((chunk) => [`${chunk.cx} ${chunk.cy}`, chunk]));
    const chunks = [...viewport.chunks()].map(([cx, cy]) => {
        const stamp = map.chunk(level, cx, cy)?.ground ?? 0;
        return { level, cx, cy, stamp, ...viewport.place(level, cx, cy), ...listed.get(`${cx} ${cy}`) };
    }).filter(({ stamp }) => stamp);
    return {
        .../** @type {Reply & Frame} */ (reply),
        chunks,
        complete: !chunks.some((chunk) => chunk.pending || chunk.stand_in),
        get sprites() {
            return composed?.sprites.map(({ id, layer, target, world, part, faces }) => ({
                id,
                layer,
                ...target,
                world: /** @type {[number, number, number, number]} */ (Object.values(rectOf(world))),
                stamp: part?.stamp,
                faces: faces?.map(({ color, points }) => ({ color: cssColor(color), points })),
            }));
        },
    };
}
