// The same server as in trace.js, with hundreds of threads.
import trace from "./trace.js";

/** @param {number} calls */
export default (calls) => trace(calls, 500);
