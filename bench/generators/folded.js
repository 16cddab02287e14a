// Folded stacks that make a flame graph of so many nodes.
import { randomNumbers } from "../random.js";

const FUNCTIONS = 5000;
const DEEPEST = 30;

/** @param {number} nodes */
export default function* folded(nodes) {
  const random = randomNumbers(0x27d4eb2f);
  const pending = [{ stack: "main", size: nodes, depth: 1 }];
  let text = "";
  for (let node = pending.pop(); node; node = pending.pop()) {
    text += `${node.stack} ${1 + Math.floor(random() ** 4 * 20)}\n`;
    const first = Math.floor(random() * FUNCTIONS);
    for (let left = node.size - 1, callee = first; left > 0; callee++) {
      const size = node.depth < DEEPEST ? Math.ceil(left * random()) : 1;
      pending.push({ stack: `${node.stack};step_${callee}`, size, depth: node.depth + 1 });
      left -= size;
    }
    if (text.length < 1e6) continue;
    yield text;
    text = "";
  }
  yield text;
}
