import { Client } from "isobake";

import { find } from "./dom.js";
import { offerDownload } from "./download.js";
import { Gestures } from "./gestures.js";
import { listenToKeys } from "./keys.js";
import { askForTokens, savedToken } from "./login.js";
import { MapData } from "./map_data.js";
import { MapSelector } from "./map_selector.js";
import { Monitor } from "./monitor.js";
import { Notices } from "./notices.js";
import { Overlays } from "./overlays.js";
import { runPanel } from "./panel.js";
import { Scene } from "./scene.js";
import { Tools } from "./tools.js";

const url = new URL(".", location.href).href.replace(/^http/, "ws");

// A map belongs to its game, so what was painted here is not forced on a daemon that restarts.
export const client = new Client(url, { token: savedToken(), timeoutMs: 10_000, restore: false });
export const scene = new Scene(client, find("map", HTMLCanvasElement));

const notices = new Notices(client);
const tools = new Tools(client, scene, notices);
new MapSelector(client, scene, notices);
new Gestures(scene, tools);
new Overlays(scene, tools.picker, new MapData(client, scene));
new Monitor(client, scene);
askForTokens(client);
listenToKeys(scene, tools);
runPanel(scene);
offerDownload(client, scene, notices);
scene.addEventListener("error", (event) => notices.failed(/** @type {CustomEvent} */ (event).detail));

const zoomReset = find("zoom-reset", HTMLButtonElement);
zoomReset.addEventListener("click", () => scene.zoomTo(1));
find("zoom-in", HTMLButtonElement).addEventListener("click", () => scene.zoomBy(1));
find("zoom-out", HTMLButtonElement).addEventListener("click", () => scene.zoomBy(-1));
find("zoom-fit", HTMLButtonElement).addEventListener("click", () => scene.showAll());
scene.addEventListener("draw", () => {
    const percent = `${Math.round(scene.camera.zoom * 100)}%`;
    if (zoomReset.textContent !== percent) zoomReset.textContent = percent;
});
