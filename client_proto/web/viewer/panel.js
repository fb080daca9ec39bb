import { find, make } from "./dom.js";

/** @import { View } from "isobake" */
/** @import { Description, Layer, Scene } from "./scene.js" */

/**
 * @param {Layer[]} layers
 * @param {Layer} layer
 * @returns {number}
 */
const depthOf = (layers, { parent }) => (parent === undefined ? 0 : 1 + depthOf(layers, layers[parent]));

/**
 * The protocol switches layers by name, so those that share one share a switch.
 * @param {View} view
 * @param {Layer[]} layers
 * @param {() => void} onChange
 * @returns {HTMLElement[]}
 */
function layerSwitches(view, layers, onChange) {
    const names = layers.map(({ name }) => name);
    view.hide = view.hide.filter((name) => names.includes(name));
    view.show = view.show.filter((name) => names.includes(name));
    return layers.filter(({ name }, i) => names.indexOf(name) === i).map((layer) => {
        const { name } = layer;
        const checked = view.show.includes(name) || (layer.visible && !view.hide.includes(name));
        const input = make("input", { type: "checkbox", role: "switch", checked });
        input.addEventListener("change", () => {
            view.hide = view.hide.filter((other) => other !== name);
            view.show = view.show.filter((other) => other !== name);
            if (input.checked !== layer.visible) (input.checked ? view.show : view.hide).push(name);
            onChange();
        });
        const label = make("label", { className: "switch", title: name }, make("span", {}, name || "(no name)"), input);
        label.style.paddingLeft = `${Math.min(depthOf(layers, layer), 6) * 14}px`;
        return label;
    });
}

/**
 * @param {Description} description
 * @returns {HTMLElement[]}
 */
function facts(description) {
    const { width, height, tile_width: tileWidth, tile_height: tileHeight } = description;
    return [
        ["Size", description.endless ? "endless" : `${width} × ${height} tiles`],
        ["Tiles", `${tileWidth} × ${tileHeight}, ${description.orientation}`],
        ...Object.entries(description.properties),
    ].flatMap(([name, value]) => [
        make("dt", {}, name),
        make("dd", {}, typeof value === "string" ? value : JSON.stringify(value)),
    ]);
}

/**
 * The side panel's own button, and its layers and facts.
 * @param {Scene} scene
 */
export function runPanel(scene) {
    const panel = find("panel", HTMLElement);
    const toggle = find("toggle-panel", HTMLButtonElement);
    const animate = find("animate", HTMLInputElement);
    const wide = matchMedia("(width > 900px)");
    const setOpen = (/** @type {boolean} */ isOpen) => {
        panel.hidden = !isOpen;
        toggle.ariaExpanded = String(isOpen);
        scene.covered = isOpen && wide.matches ? innerWidth - panel.offsetLeft : 0;
    };
    setOpen(wide.matches);
    wide.addEventListener("change", () => setOpen(wide.matches));
    toggle.addEventListener("click", () => setOpen(Boolean(panel.hidden)));
    panel.addEventListener("keydown", ({ key }) => {
        if (key !== "Escape") return;
        setOpen(false);
        toggle.focus();
    });

    const applyAnimation = () => {
        scene.isAnimated = animate.checked && !scene.shown?.description.palette;
        scene.redraw();
    };
    animate.addEventListener("change", applyAnimation);

    scene.addEventListener("map", () => {
        const { shown } = scene;
        const switches = shown ? layerSwitches(shown.view, shown.description.layers, () => scene.redraw()) : [];
        find("layers", HTMLElement).replaceChildren(...switches);
        find("facts", HTMLElement).replaceChildren(...(shown ? facts(shown.description) : []));
        find("animation", HTMLElement).hidden = !shown || Boolean(shown.description.palette);
        applyAnimation();
    });
}
