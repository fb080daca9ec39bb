import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { startDaemon } from "./daemon.js";

/**
 * Writes town.tmj: two layers of a translucent tile. Every name that it can choose is `name`.
 * The daemon draws the tile, since Node has no PNG encoder.
 */
export async function writeTiledMap(t, folder, name = "roofs") {
    const client = (await startDaemon(t)).connect();
    const palette = [{ tile: 1, color: "#e07a30" }];
    await client.putMap("tile", { width: 1, height: 1, tiles: [1], palette });
    const view = { camera: { x: 0.5, y: 0.5 }, viewport: { w: 64, h: 32 } };
    const { pixels } = await client.call("render", { map: "tile", ...view, format: "png", background: "#2060a033" });
    writeFileSync(join(folder, "tile.png"), pixels);

    const size = { width: 8, height: 8 };
    const tileSize = { tilewidth: 64, tileheight: 32 };
    const layer = (layerName, every, opacity) => ({
        type: "tilelayer",
        name: layerName,
        ...size,
        visible: true,
        opacity,
        data: Array.from({ length: 64 }, (_, i) => Number(i % every === 0)),
    });
    const file = join(folder, "town.tmj");
    writeFileSync(file, JSON.stringify({
        type: "map",
        orientation: "isometric",
        ...size,
        ...tileSize,
        properties: [{ name, type: "string", value: name }, { name: "__proto__", type: "int", value: 7 }],
        tilesets: [{ firstgid: 1, name, ...tileSize, tilecount: 1, columns: 1, image: "tile.png" }],
        layers: [layer("ground", 2, 0.6), layer(name, 3, 0.35)],
    }));
    return file;
}
