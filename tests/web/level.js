// A level with all that the viewer must tell a designer about.
import { copyFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { PACKAGE } from "./daemon.js";

export const [GRASS, WATER, TREE] = [1, 2, 3];
export const FLIPPED = 2 ** 31;

const layer = (name, tileAt, attributes = "") => `<layer name="${name}" width="8" height="8" ${attributes}>
    <data encoding="csv">${Array.from({ length: 64 }, (_, i) => tileAt(`${i % 8},${i >> 3}`))}</data></layer>`;

/**
 * Its layers are: 0 ground; 1 and 2 both "props", with a flipped tree at (4, 4) and water at (1, 1);
 * 3 a hidden group around 4, with water at (6, 1); 5 objects.
 */
export function writeLevel(folder, name, options = {}) {
    const { attributes = `orientation="isometric"`, ground = GRASS, extra = "" } = options;
    const image = (file) => {
        copyFileSync(join(PACKAGE, "../../tests/cases/art", file), join(folder, file));
        return `<image source="${file}"/>`;
    };
    const file = join(folder, `${name}.tmx`);
    writeFileSync(`${file}.new`, `<map ${attributes} width="8" height="8" tilewidth="64" tileheight="32">
        <tileset firstgid="1" name="art">
            <tile id="0">${image("grass.png")}</tile><tile id="1">${image("water.png")}</tile>
            <tile id="2" class="oak">${image("tree.png")}
                <properties><property name="age" type="int" value="90"/></properties></tile>
            ${extra}
        </tileset>
        ${layer("ground", () => ground)}
        ${layer("props", (cell) => (cell === "4,4" ? TREE + FLIPPED : 0))}
        ${layer("props", (cell) => (cell === "1,1" ? WATER : 0))}
        <group name="secrets" visible="0">${layer("pool", (cell) => (cell === "6,1" ? WATER : 0))}</group>
        <objectgroup name="collision" parallaxx="0.5">
            <object id="9" name="crate" class="loot" x="32" y="160" width="64" height="32"/>
        </objectgroup></map>`);
    renameSync(`${file}.new`, file);
    return file;
}
