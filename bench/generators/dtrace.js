// DTrace's `@[ustack()] = count()`. Each stack is a random walk, so distinct stacks grow in number with its size.
import { randomNumbers } from "../random.js";

const LAYERS = 40;
const WIDTH = 200;

/** @param {number} bytes */
export default function* dtrace(bytes) {
  const random = randomNumbers(0x1656_67b1);
  const frames = Array.from(
    { length: LAYERS * WIDTH },
    (_, id) => `${" ".repeat(14)}server\`module_${id % 31}_step_${id}+0x${((id * 52) % 3000).toString(16)}\n`,
  );
  yield "CPU     ID                    FUNCTION:NAME\n  0  64091                        :tick-60s \n\n";
  for (let count = 1; bytes > 0; count++) {
    let text = "";
    for (let stacks = 0; stacks < 1000; stacks++) {
      let [stack, at] = ["", 0];
      for (let layer = 0, depth = 8 + random() * (LAYERS - 8); layer < depth; layer++) {
        stack = frames[layer * WIDTH + at] + stack;
        // One hot callee, and a long tail.
        at = (at * 7 + 1 + Math.floor(random() ** 6 * 4) * 31) % WIDTH;
      }
      text += `\n${stack}${String(count).padStart(17)}\n`;
    }
    bytes -= text.length;
    yield text;
  }
}
