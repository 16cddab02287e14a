import path from "node:path";

/**
 * An absolute path, given one from the top of the repository.
 * @param {string} relative
 */
export const inRepository = (relative) => path.resolve(import.meta.dirname, "../..", relative);
