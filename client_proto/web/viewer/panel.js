import { layerWords, valueWords } from "./cells.js";
import { find, make } from "./dom.js";

/** @import { Description, Layer } from "isobake" */
/** @import { Scene, Shown } from "./scene.js" */

/**
 * @param {Layer[]} layers
 * @param {Layer} layer
 * @returns {number}
 */
const depthOf = (layers, { parent }) => (parent === undefined ? 0 : 1 + depthOf(layers, layers[parent]));

/**
 * As in Tiled, a layer in a hidden group keeps its own switch, and is greyed out.
 * @param {Scene} scene
 * @param {Shown} shown
 * @returns {HTMLElement[]}
 */
function layerSwitches(scene, { description: { layers }, layers: choices }) {
    const labels = layers.map((layer, index) => {
        const input = make("input", { type: "checkbox", role: "switch", checked: choices.isOn(index) });
        input.addEventListener("change", () => {
            scene.turnLayer(index, input.checked);
            markHidden();
        });
        const label = make("label", { className: "switch" }, make("span", {}, layerWords(layer.name)), input);
        label.style.paddingLeft = `${Math.min(depthOf(layers, layer), 6) * 14}px`;
        return label;
    });
    const markHidden = () => layers.forEach(({ name, parent }, index) => {
        const isInHiddenGroup = parent !== undefined && !choices.isShown(parent);
        labels[index].classList.toggle("moot", isInHiddenGroup);
        labels[index].title = isInHiddenGroup ? `${name} is not drawn, since its group is hidden` : name;
    });
    markHidden();
    return labels;
}

/**
 * @param {Description} description
 * @returns {HTMLElement[]}
 */
function warningItems({ warnings = [], warnings_omitted: omitted }) {
    return [...warnings.map(({ message }) => message), ...(omitted ? [`and ${omitted} more`] : [])]
        .map((text) => make("li", {}, text));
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
        make("dd", {}, valueWords(value)),
    ]);
}

/**
 * The side panel's own button, and its layers, warnings and facts.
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
        scene.isAnimated = animate.checked && Boolean(scene.shown?.description.animated);
        scene.redraw();
    };
    animate.addEventListener("change", applyAnimation);

    scene.addEventListener("map", () => {
        const { shown } = scene;
        const warnings = shown ? warningItems(shown.description) : [];
        find("layers", HTMLElement).replaceChildren(...(shown ? layerSwitches(scene, shown) : []));
        find("warning-list", HTMLElement).replaceChildren(...warnings);
        find("warnings", HTMLElement).hidden = !warnings.length;
        toggle.classList.toggle("marked", warnings.length > 0);
        find("facts", HTMLElement).replaceChildren(...(shown ? facts(shown.description) : []));
        find("animation", HTMLElement).hidden = !shown?.description.animated;
        applyAnimation();
    });
}
