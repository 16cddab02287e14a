// Site generators import the script on a server, where Lit finds no DOM as it loads. These two stand in
// for it until the bundle has been evaluated, and no other code gets to see them.
const STAND_INS = { HTMLElement: class {}, document: { createTreeWalker: () => ({}) } };

const added = Object.entries(STAND_INS).filter(([name]) => !(name in globalThis));
Object.assign(globalThis, Object.fromEntries(added));

export function removeStandIns(): void {
  for (const [name] of added) Reflect.deleteProperty(globalThis, name);
}
