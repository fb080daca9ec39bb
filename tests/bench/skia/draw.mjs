// Draws the benchmark's scenes with Skia. ../peers/skia.c sends the commands.
//
// The canvas records what it is told and rasterises when pixels are read, so only that read is
// timed: the cost of crossing from JavaScript is left out.
import { writeFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

import { createCanvas, loadImage } from "@napi-rs/canvas";

const SIZE = 512;

const images = [];
const chunks = [];
const canvases = [];

function record(context, chunk) {
    if (chunk.hasGaps) context.clearRect(0, 0, SIZE, SIZE);
    context.imageSmoothingEnabled = false;
    for (const [image, x, y] of chunk.blits) context.drawImage(images[image], x, y);
}

function draw(first, end, buffers) {
    let nanoseconds = 0n;
    for (let i = first; i < end; i++) {
        const context = (canvases[i % buffers] ??= createCanvas(SIZE, SIZE)).getContext("2d");
        record(context, chunks[i]);
        const start = process.hrtime.bigint();
        context.getImageData(0, 0, 1, 1);
        nanoseconds += process.hrtime.bigint() - start;
    }
    return Number(nanoseconds) / 1e9;
}

const answer = (value) => process.stdout.write(`${value}\n`);

const commands = {
    image: async (path) => images.push(await loadImage(path)),
    chunk: (hasGaps) => chunks.push({ hasGaps: hasGaps === "1", blits: [] }),
    blit: (...numbers) => chunks.at(-1).blits.push(numbers.map(Number)),
    draw: (...numbers) => answer(draw(...numbers.map(Number))),
    save: (path) => answer(writeFileSync(path, canvases[0].toBuffer("image/png")) ?? 0),
};

for await (const line of createInterface({ input: process.stdin })) {
    const [name, ...words] = line.split(" ");
    await commands[name](...words);
}
