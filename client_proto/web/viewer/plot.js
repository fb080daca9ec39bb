import { fitCanvas } from "isobake";

import { contextOf, find } from "./dom.js";

const SAMPLES = 60;

/** Plots a measurement's recent values as a line, and shows the latest as text. */
export class Plot {
    #context;
    #caption;
    #leastTop;
    /** @type {number[]} */
    #samples = [];

    /**
     * @param {string} id
     * @param {number} leastTop The scale reaches at least this high, so that noise looks small.
     */
    constructor(id, leastTop) {
        const figure = find(id, HTMLElement);
        this.#context = contextOf(figure.getElementsByTagName("canvas")[0]);
        this.#caption = figure.getElementsByTagName("b")[0];
        this.#leastTop = leastTop;
    }

    /**
     * @param {number} value
     * @param {string} words
     */
    add(value, words) {
        this.#samples = [...this.#samples.slice(1 - SAMPLES), value];
        this.#caption.textContent = words;
        this.draw();
    }

    skip() {
        this.add(0, "–");
    }

    draw() {
        const context = this.#context;
        const { width, height } = fitCanvas(context);
        const top = Math.max(this.#leastTop, ...this.#samples);
        const step = width / (SAMPLES - 1);
        const left = width - (this.#samples.length - 1) * step;
        context.clearRect(0, 0, width, height);
        context.beginPath();
        this.#samples.forEach((value, i) => context.lineTo(left + i * step, height - 1 - (height - 5) * value / top));
        context.strokeStyle = context.fillStyle = getComputedStyle(context.canvas).color;
        context.lineWidth = 1.5;
        context.lineJoin = "round";
        context.stroke();
        context.lineTo(width, height);
        context.lineTo(left, height);
        context.globalAlpha = 0.18;
        context.fill();
        context.globalAlpha = 1;
    }
}
