/** @import { Layer } from "isobake" */

/** Which of one map's layers this page shows. The choices outlast a reload that moves layers. */
export class LayerChoices {
    /** @type {Map<string, boolean>} */
    #switched = new Map();
    /** @type {Layer[]} */
    #layers = [];
    /** @type {string[]} A layer is known by its name and by how many before it have that name. */
    #keys = [];

    /** @param {Layer[]} layers */
    describe(layers) {
        /** @type {Map<string, number>} */
        const counts = new Map();
        this.#layers = layers;
        this.#keys = layers.map(({ name }) => {
            counts.set(name, (counts.get(name) ?? 0) + 1);
            return `${counts.get(name)} ${name}`;
        });
    }

    /**
     * @param {number} index
     * @returns {boolean} Its own switch.
     */
    isOn(index) {
        return this.#switched.get(this.#keys[index]) ?? this.#layers[index].own_visible;
    }

    /**
     * @param {number} index
     * @returns {boolean} Whether it and all of its groups are on.
     */
    isShown(index) {
        const { parent } = this.#layers[index];
        return this.isOn(index) && (parent === undefined || this.isShown(parent));
    }

    /**
     * @param {number} index
     * @param {boolean} isOn
     */
    turn(index, isOn) {
        if (isOn === this.#layers[index].own_visible) this.#switched.delete(this.#keys[index]);
        else this.#switched.set(this.#keys[index], isOn);
    }

    /** @returns {number[] | undefined} The indices to draw, unless they are the map's own choice. */
    get visible() {
        return this.#switched.size ? [...this.#layers.keys()].filter((index) => this.isShown(index)) : undefined;
    }
}
