// The package as Node sees it. Node 20 has no WebSocket of its own.
import NodeSocket from "ws";

import { Client as PortableClient } from "./client.js";

/** @import { ClientOptions } from "./types.js" */

export * from "./index.js";

/** By default `ws` takes no message beyond 100 MiB, which a large `render` is. */
class UnlimitedSocket extends NodeSocket {
    /**
     * @param {string} url
     * @param {string} protocol
     */
    constructor(url, protocol) {
        super(url, protocol, { maxPayload: 0, perMessageDeflate: false });
    }
}

export class Client extends PortableClient {
    /**
     * @param {string} url
     * @param {ClientOptions} [options]
     */
    constructor(url, options) {
        super(url, { ...options, WebSocket: options?.WebSocket ?? /** @type {any} */ (UnlimitedSocket) });
    }
}
