// The shapes of a map's data in calls and replies. They keep the protocol's names, and its manual
// says what each field means.

/** @import { Fields, PaletteEntry, Rect, Reply, Viewpoint } from "./types.js" */

/** @typedef {[x: number, y: number]} Pair */

/**
 * @template T
 * @typedef {Promise<T & Reply & { ignored?: string[] }>} Answer
 */

/** @typedef {Answer<{ revision: number }>} Revised */
/** @typedef {Answer<{ count: number }>} Counted */

/** @typedef {{ if_revision?: number }} Condition */
/** @typedef {{ layer?: string, layer_index?: number, tiled_cells?: boolean }} LayerChoice */
/** @typedef {{ x: number, y: number, w?: number, h?: number }} Area */
/** @typedef {{ name?: string, class?: string, properties?: Fields }} Labels */

/**
 * @typedef {[x: number, y: number, tile: number, layer?: string] | (Area & { tile: number, layer?: string })} TileEdit
 */

/** @typedef {"rectangle" | "ellipse" | "capsule" | "text" | "point" | "polygon" | "polyline" | "tile"} ShapeKind */

/**
 * @typedef {object} MapObject Its places and sizes are on the grid.
 * @property {number} id
 * @property {string} name
 * @property {string} class
 * @property {string} layer
 * @property {ShapeKind} shape
 * @property {number} x
 * @property {number} y
 * @property {number} w
 * @property {number} d
 * @property {Pair[]} points
 * @property {number} rotation
 * @property {number} tile
 * @property {boolean} visible
 * @property {Fields} properties
 * @property {Pair} [size]
 * @property {number} [opacity]
 * @property {string} [text]
 * @property {Pair} [cell]
 */

/**
 * @typedef {object} TileFacts
 * @property {number} tile
 * @property {string} class
 * @property {number} cost
 * @property {Fields} properties
 * @property {Omit<MapObject, "layer">[]} shapes
 */

/**
 * @typedef {object} TileSource
 * @property {number} id From 0, within its tileset.
 * @property {Uint8Array} [image]
 * @property {string} [class]
 * @property {Fields} [properties]
 * @property {{ id: number, duration_ms: number }[]} [animation]
 * @property {(Labels & Partial<Rect> & { shape?: ShapeKind, points?: Pair[], rotation?: number })[]} [shapes]
 */

/**
 * @typedef {object} TilesetFields
 * @property {Uint8Array} [image] An image file.
 * @property {number} [tile_width]
 * @property {number} [tile_height]
 * @property {number} [margin]
 * @property {number} [spacing]
 * @property {string} [transparent_color]
 * @property {Pair} [offset]
 * @property {string} [object_alignment]
 * @property {"tile" | "grid"} [render_size]
 * @property {string} [fill_mode]
 * @property {TileSource[]} [tiles]
 */

/** @typedef {Labels & TilesetFields} Tileset */

/**
 * @typedef {object} LayerFields It has one of `tiles`, `objects`, `image` and `layers`.
 * @property {ArrayLike<number>} [tiles] A tile id for each cell, row by row.
 * @property {Partial<MapObject>[]} [objects]
 * @property {Uint8Array} [image]
 * @property {LayerSource[]} [layers]
 * @property {boolean} [visible]
 * @property {boolean} [sorted]
 * @property {number} [opacity]
 * @property {string} [tint]
 * @property {Pair} [offset]
 */

/** @typedef {Labels & LayerFields & Fields} LayerSource */

/**
 * @typedef {object} LayeredMap A map with the game's own art.
 * @property {number} width
 * @property {number} height
 * @property {({ first_tile?: number } & (Tileset | { tileset: string }))[]} tilesets
 * @property {LayerSource[]} layers
 */

/**
 * @typedef {object} Layer
 * @property {string} name
 * @property {string} class
 * @property {"tiles" | "objects" | "image" | "group"} kind
 * @property {boolean} visible
 * @property {boolean} own_visible
 * @property {boolean} sorted
 * @property {number} [parent]
 * @property {Fields} properties
 */

/** @typedef {{ warnings: { kind: string, message: string }[], warnings_omitted: number }} Warnings */

/**
 * @typedef {object} MapFacts
 * @property {number} revision
 * @property {number} load_revision
 * @property {"isometric" | "staggered"} orientation
 * @property {"x" | "y"} [stagger_axis]
 * @property {"odd" | "even"} [stagger_index]
 * @property {number} width
 * @property {number} height
 * @property {number} tile_width
 * @property {number} tile_height
 * @property {boolean} animated
 * @property {boolean} infinite
 * @property {boolean} endless
 * @property {Rect} bounds
 * @property {Rect} tile_bounds
 * @property {string | null} background
 * @property {string} class
 * @property {Fields} properties
 * @property {Layer[]} layers
 * @property {number} next_object_id
 * @property {number} sprite_count
 * @property {Required<PaletteEntry>[]} [palette]
 * @property {string | null} [reload_error]
 */

/** @typedef {MapFacts & Partial<Warnings>} Description */

/**
 * @typedef {object} Collision
 * @property {string} [cost_property]
 * @property {string} [collision_layer]
 * @property {number[]} [collision_tiles]
 * @property {boolean} [collision_shapes]
 * @property {boolean} [collision_only]
 * @property {boolean} [tiled_cells]
 */

/**
 * @typedef {object} PathOptions
 * @property {boolean} [diagonal]
 * @property {boolean} [simplify]
 * @property {boolean} [nearest]
 * @property {number} [max_ratio]
 * @property {number} [max_nodes]
 */

/**
 * @typedef {object} Path
 * @property {number} revision
 * @property {boolean} found
 * @property {boolean} reached
 * @property {number | null} cost
 * @property {Pair[]} nodes
 * @property {number[]} [elevations]
 * @property {number} visited
 * @property {string} [reason]
 * @property {string} [message]
 */

/**
 * @typedef {object} ViewFields
 * @property {Viewpoint} [camera]
 * @property {{ w: number, h: number }} [viewport]
 * @property {number} [time_ms]
 * @property {string[]} [show]
 * @property {string[]} [hide]
 * @property {number[]} [visible_layers]
 * @property {boolean} [sprites]
 */

/**
 * @typedef {object} Picked
 * @property {number} revision
 * @property {Pair | null} tile
 * @property {number | string | null} sprite
 * @property {{ layer: string, cell: Pair, tile: number, class: string, properties: Fields } | null} art
 * @property {number[]} objects
 * @property {string | null} [layer]
 * @property {Fields} [properties]
 */

/**
 * @typedef {object} ImageSource
 * @property {Uint8Array} pixels
 * @property {"rgba" | "lz4" | "png" | "jpeg"} [format]
 * @property {number} [w]
 * @property {number} [h]
 * @property {Pair} [anchor]
 * @property {number} [frame_width]
 * @property {number} [frame_height]
 * @property {string[]} [facings]
 * @property {{ name: string, first?: number, count?: number, frame_ms?: number, once?: boolean }[]} [animations]
 */

export {};
