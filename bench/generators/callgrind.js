// A Callgrind profile by instruction. Its functions and calls grow in number with its size.
import { randomNumbers } from "../random.js";

const BYTES_PER_FUNCTION = 3000;

/** @param {number} bytes */
export default function* callgrind(bytes) {
  const random = randomNumbers(0x68e31da4);
  /** @param {number} most */
  const below = (most) => Math.floor(random() * most);
  /** @type {number[]} */
  const inclusive = [];
  let total = 0;
  const header = "# callgrind format\nversion: 1\ncreator: callgrind-3.19.0\ncmd: ./generated\n";
  yield `${header}positions: instr line\nevents: Ir Dr Dw\nob=(1) generated\n`;
  for (let id = 0; bytes > 0; id++) {
    const file = id % 20 === 0 ? `fl=(${id / 20 + 1}) src/unit_${id / 20}.cc\n` : "";
    let text = `\n${file}fn=(${id + 1}) module_${id % 97}::step_${id}(State&, int)\n0x${(id * 4096).toString(16)} 1 0\n`;
    let cost = 0;
    for (let runs = 1 + below(2000); text.length < BYTES_PER_FUNCTION;) {
      if (id % 20 > 0 && random() < 0.01) {
        const callee = id - 1 - below(id % 20);
        const share = Math.floor((inclusive[callee] ?? 0) / 50);
        text += `cfn=(${callee + 1})\ncalls=${runs} 0x${(callee * 4096).toString(16)} 1\n* * ${share}\n`;
        cost += share;
      }
      if (random() < 0.1) runs = 1 + below(2000);
      text += `+${1 + below(7)} ${random() < 0.2 ? "+1" : "*"} ${runs}${random() < 0.3 ? ` ${runs}` : ""}\n`;
      cost += runs;
      total += runs;
    }
    inclusive.push(cost);
    bytes -= text.length;
    yield text;
  }
  yield `\ntotals: ${total}\n`;
}
