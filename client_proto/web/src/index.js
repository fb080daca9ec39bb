export { unpremultiply } from "./bitmap.js";
export { Camera } from "./camera.js";
export { fitCanvas } from "./canvas.js";
export { Client } from "./client.js";
export { IsobakeError } from "./error.js";
export { BLOCK_SIZE, CHUNK_SIZE, gridToWorld, worldToGrid } from "./projection.js";
export * from "./map_types.js";
export * from "./types.js";
export { View } from "./view.js";
