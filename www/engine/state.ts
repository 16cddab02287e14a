// A viewer's state. `crate/views` defines its fields, and this checks them before there is an engine.
import { FIELDS, FILTERS, UNDOABLE_FILTERS } from "./generated/definitions.ts";
import type { ViewState } from "./generated/protocol.ts";

export type { ViewState };

type Field = keyof ViewState;
type Cause = (typeof FIELDS)[Field]["clearedBy"][number];

const NAMES = Object.keys(FIELDS) as Field[];

/** Also those that are absent, so that spreading the result clears them. */
function pick(state: ViewState, names: readonly Field[]): ViewState {
  return Object.fromEntries(names.map((name) => [name, state[name]]));
}

export const filtersOf = (state: ViewState): ViewState => pick(state, UNDOABLE_FILTERS);

export const NO_FILTERS = filtersOf({});

/** The fields that a cause clears. Without a state they are all absent, so that spreading the result clears them. */
export const clearedBy = (cause: Cause, state: ViewState = {}): ViewState =>
  pick(
    state,
    NAMES.filter((name) => FIELDS[name].clearedBy.some((each) => each === cause)),
  );

/** The causes that a change of the state is itself, each with its fields. */
const CHANGES: [Cause, readonly Field[]][] = [
  ["section", ["section", "runs"]],
  ["pairing", ["step", "runs"]],
  ["view", ["view"]],
  ["filter", [...FILTERS, "swapped"]],
];

/** The state after a change, without what the change outdates. */
export function changed(state: ViewState, change: ViewState): ViewState {
  const isNew = (name: Field): boolean => name in change && differs(change[name], state[name]);
  const outdated = CHANGES.flatMap(([cause, names]) => (names.some(isNew) ? [clearedBy(cause)] : []));
  return Object.assign({}, state, ...outdated, change) as ViewState;
}

type Check = (value: unknown) => boolean;

const text: Check = (value) => typeof value === "string";
const flag: Check = (value) => typeof value === "boolean";
const index: Check = (value) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 2 ** 32;
const listOf =
  (item: Check): Check =>
  (value) =>
    Array.isArray(value) && value.every(item);
const range: Check = (value) => listOf(Number.isFinite)(value) && (value as unknown[]).length === 2;
const oneOf =
  (...known: string[]): Check =>
  (value) =>
    known.includes(value as string);
/** Each field may be absent. */
const shaped =
  (fields: Record<string, Check>): Check =>
  (value) =>
    value instanceof Object &&
    !Array.isArray(value) &&
    Object.entries(value).every(
      ([name, field]) => field === undefined || (Object.hasOwn(fields, name) && fields[name]?.(field)),
    );
const rule = shaped({
  action: oneOf("focus", "hide", "merge", "only"),
  target: oneOf("function", "module", "pattern"),
  text,
  file: text,
});

const CHECKS: Record<(typeof FIELDS)[Field]["check"], Check> = {
  text,
  flag,
  index,
  range,
  texts: listOf(text),
  indices: listOf(index),
  pair: (value) => range(value) && listOf(index)(value),
  risingRange: (value) => range(value) && (value as [number, number])[0] <= (value as [number, number])[1],
  percent: (value) => typeof value === "number" && value >= 0 && value <= 100,
  duration: (value) => Number.isFinite(value) && Number(value) >= 0,
  grouping: oneOf("function", "file", "module", "line", "thread", "cacheline"),
  quantity: oneOf("self", "inclusive", "calls"),
  lineSize: (value) => value === 64 || value === 128,
  function: shaped({ name: text, module: text, file: text }),
  expansion: shaped({ opened: listOf(index), closed: listOf(index), hot: listOf(index) }),
  line: (value) => Array.isArray(value) && value.length === 2 && text(value[0]) && index(value[1]),
  rules: listOf(
    (value) => rule(value) && ["action", "target", "text"].every((name) => name in Object(value)),
  ),
};

const CHECKED_FIELDS = NAMES.map((name) => [name, CHECKS[FIELDS[name].check]] as const);

/** The fields of a state at these places of its definition. */
export function fieldsAt(state: ViewState, places: number[]): ViewState {
  return pick(
    state,
    NAMES.filter((_, place) => places.includes(place)),
  );
}

/** Keeps the valid fields of a state that comes from a link, a store or a script. */
export function readState(value: unknown): ViewState {
  const given = Object(value) as Record<string, unknown>;
  const valid = CHECKED_FIELDS.filter(([name, check]) => check(given[name]));
  return Object.fromEntries(valid.map(([name]) => [name, given[name]]));
}

/** One parameter for each field: text as it is, anything else as JSON. */
export function stateToParameters(state: ViewState): [string, string][] {
  return Object.entries(readState(state)).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
}

export function stateFromParameters(parameters: URLSearchParams): ViewState {
  const fields = CHECKED_FIELDS.map(([name, check]): [string, unknown] => {
    const value = parameters.get(name);
    try {
      return [name, value === null || check(value) ? value : JSON.parse(value)];
    } catch {
      return [name, undefined];
    }
  });
  return readState(Object.fromEntries(fields));
}

/** Compares plain JSON values that were built by the same code. */
export function differs(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) !== JSON.stringify(b);
}
