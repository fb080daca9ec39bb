/**
 * Gives a canvas one pixel for each of the screen's, and scales its context so that the game goes
 * on drawing in CSS pixels. Call it at the start of every frame: it resizes only when it must. The
 * canvas needs a size from CSS.
 * @param {CanvasRenderingContext2D} context
 * @param {number} [density]
 * @returns {{ width: number, height: number }} In CSS pixels: 0 by 0 while it is hidden.
 */
export function fitCanvas(context, density = globalThis.devicePixelRatio) {
    const { canvas } = context;
    const width = Math.round(canvas.clientWidth * density);
    const height = Math.round(canvas.clientHeight * density);
    if (canvas.width !== width) canvas.width = width;
    if (canvas.height !== height) canvas.height = height;
    context.setTransform(density, 0, 0, density, 0, 0);
    return { width: width / density, height: height / density };
}
