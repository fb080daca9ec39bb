// Draws the `bake` suite's times as an SVG:
//   tests/bench/run --json bake | node tests/bench/plot.mjs > docs/images/bake.svg
import { readFileSync } from "node:fs";
import process from "node:process";

/** @typedef {{suite: string, work: string, name: string, value: number, unit?: string,
 *             lower_quartile: number, upper_quartile: number}} Row */

const PANEL_WIDTH = 440;
const LABEL_WIDTH = 120;
const BAR_WIDTH = 250;
const LINE = 19;
const PANEL_HEIGHT = 8 * LINE;

/** @type {(row: Row, index: number, longest: number) => string} */
function bar(row, index, longest) {
    const y = (index + 1) * LINE;
    const x = (/** @type {number} */ value) => LABEL_WIDTH + Math.round((value / longest) * BAR_WIDTH);
    const fill = row.name === "isobake" ? "#2f7d4f" : "#aab2bb";
    return [
        `<text x="${LABEL_WIDTH - 8}" y="${y}" text-anchor="end">${row.name}</text>`,
        `<path d="M${LABEL_WIDTH} ${y - 4}H${x(row.value)}" stroke="${fill}" stroke-width="13"/>`,
        `<path d="M${x(row.lower_quartile)} ${y - 4}H${x(row.upper_quartile)}" stroke="#222"/>`,
        `<text x="${x(row.upper_quartile) + 6}" y="${y}">${Math.round(row.value)}</text>`,
    ].join("");
}

/** @type {(work: string, index: number, rows: Row[]) => string} */
function panel(work, index, rows) {
    const scene = work.slice(0, work.lastIndexOf(","));
    const longest = Math.max(
        ...rows.filter((row) => row.work.startsWith(scene)).map((row) => row.upper_quartile),
    );
    const bars = rows.filter((row) => row.work === work).map((row, i) => bar(row, i, longest));
    const place = `${(index % 2) * PANEL_WIDTH + 10} ${Math.floor(index / 2) * PANEL_HEIGHT + 56}`;
    return `<g transform="translate(${place})"><text font-weight="bold">${work}</text>\n${bars.join("\n")}</g>`;
}

/** @type {Row[]} */
const rows = JSON.parse(readFileSync(0, "utf8")).results.filter(
    (/** @type {Row} */ row) => row.suite === "bake" && row.unit === "us" && row.work.endsWith("buffers"),
);
const works = [...new Set(rows.map((row) => row.work))];
const size = `width="${2 * PANEL_WIDTH}" height="${Math.ceil(works.length / 2) * PANEL_HEIGHT + 40}"`;
process.stdout.write(`<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12">
<rect ${size} fill="#fff"/>
<text x="10" y="24" font-size="14">Microseconds to draw a 512x512 chunk: medians and quartiles</text>
${works.map((work, index) => panel(work, index, rows)).join("\n")}
</svg>
`);
