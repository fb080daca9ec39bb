import { IsobakeError } from "isobake";

/**
 * Keeps an answer current with one query under way at a time: however often the result is called
 * meanwhile, one more follows.
 * @template T
 * @param {() => Promise<T | undefined>} ask
 * @param {(answer: T | undefined) => void} take Gets nothing where the daemon refused.
 * @returns {() => Promise<void>}
 */
export function latest(ask, take) {
    let isAsking = false;
    let isStale = false;
    return async () => {
        isStale = true;
        if (isAsking) return;
        isAsking = true;
        while (isStale) {
            isStale = false;
            take(await ask().catch((error) => {
                if (!(error instanceof IsobakeError)) reportError(error);
                return undefined;
            }));
        }
        isAsking = false;
    };
}
