// Prunes declaration files to what their entries export. The rest is private, and some of it needs the DOM.
import path from "node:path";
import ts from "typescript";

const EVERYTHING = "*";

/** @param {ts.Statement} statement */
function namesDeclaredBy(statement) {
  const declarations = ts.isVariableStatement(statement)
    ? statement.declarationList.declarations
    : [statement];
  return declarations.map((node) => ts.getNameOfDeclaration(/** @type {ts.Declaration} */ (node))?.getText());
}

/** @param {ts.Node} node */
const moduleName = (node) => node.getText().slice(1, -1);

/**
 * @param {Map<string, string>} texts Each declaration file, by its absolute path.
 * @param {string[]} entries
 */
export function reachableDeclarations(texts, entries) {
  /** @type {Map<string, { source: ts.SourceFile, names: Set<string>, imports: string[], kept: Set<ts.Node> }>} */
  const reached = new Map();

  /** @param {string} file */
  function reach(file) {
    const text = texts.get(file);
    if (text === undefined)
      throw new Error(`The public types need ${file}, which the package does not have.`);
    const state = reached.get(file) ?? {
      source: ts.createSourceFile(file, text, ts.ScriptTarget.Latest, true),
      names: new Set(),
      imports: [],
      kept: new Set(),
    };
    reached.set(file, state);
    return state;
  }

  /** @type {(file: string, name: string) => void} */
  function need(file, name) {
    const { source, names, imports, kept } = reach(file);
    if (names.has(name)) return;
    names.add(name);
    /** @type {(from: ts.Node, wanted: string) => void} */
    const needFrom = (from, wanted) =>
      need(path.resolve(path.dirname(file), moduleName(from).replace(/\.ts$/, ".d.ts")), wanted);
    /** @type {(node: ts.Node) => void} */
    const needUses = (node) => {
      if (ts.isImportTypeNode(node)) needFrom(node.argument, node.qualifier?.getText() ?? EVERYTHING);
      // A member's own name refers to nothing.
      else if (ts.isIdentifier(node) && !ts.isClassElement(node.parent)) need(file, node.text);
      node.forEachChild(needUses);
    };

    for (const statement of source.statements) {
      if (ts.isImportDeclaration(statement)) {
        const bindings = statement.importClause?.namedBindings;
        const elements = bindings && ts.isNamedImports(bindings) ? bindings.elements : [];
        const found = elements.find((element) => element.name.text === name);
        if (!found) continue;
        const original = (found.propertyName ?? found.name).text;
        const binding = original === name ? name : `${original} as ${name}`;
        imports.push(`import { ${binding} } from ${statement.moduleSpecifier.getText()};\n`);
        needFrom(statement.moduleSpecifier, original);
      } else if (name === EVERYTHING || namesDeclaredBy(statement).includes(name)) {
        kept.add(statement);
        if (!ts.isExportDeclaration(statement) || !statement.moduleSpecifier) needUses(statement);
        else if (statement.exportClause && ts.isNamedExports(statement.exportClause)) {
          for (const element of statement.exportClause.elements) {
            needFrom(statement.moduleSpecifier, (element.propertyName ?? element.name).text);
          }
        } else needFrom(statement.moduleSpecifier, EVERYTHING);
      }
    }
  }

  for (const entry of entries) need(entry, EVERYTHING);
  return new Map(
    [...reached].map(([file, { source, imports, kept }]) => {
      const statements = source.statements.filter((statement) => kept.has(statement));
      const body = statements.map((statement) => `${statement.getFullText().trim()}\n`);
      // Without it, a declaration file exports all that it declares.
      return [file, [...imports, ...body, "export {};\n"].join("")];
    }),
  );
}
