import { explainedButton, find, make } from "./dom.js";
import { zip } from "./zip.js";

/** @import { Client } from "isobake" */
/** @import { Notices } from "./notices.js" */
/** @import { Scene } from "./scene.js" */

/** The browser needs the file for as long as it may be asking where to save it. */
const KEEP_MS = 600_000;

/**
 * The button that saves the map as it is now, edits included, with all that it needs.
 * @param {Client} client
 * @param {Scene} scene
 * @param {Notices} notices
 */
export function offerDownload(client, scene, notices) {
    const download = async () => {
        const map = scene.shown?.view.map;
        const { files } = await client.call("export_map", { map, format: "tmx" }, { timeoutMs: Infinity });
        const href = URL.createObjectURL(zip(files));
        make("a", { href, download: `${map}.zip` }).click();
        setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
    };
    const press = () => download().catch((error) => notices.failed(error));
    const disable = explainedButton(find("download", HTMLButtonElement), (why) => notices.say(why), press);
    const update = () => {
        if (client.status !== "online") disable("The daemon is not connected.");
        else if (!scene.shown) disable("No map is shown.");
        else disable(scene.shown.description.endless ? "An endless map does not fit in a file." : undefined);
    };
    client.addEventListener("status", update);
    scene.addEventListener("map", update);
    update();
}
