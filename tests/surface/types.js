// The package's types by structure, so that order, comments, files and names that are not exported do not count.
import { readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";
import { ROOT } from "../node/command.js";

const { exports } = JSON.parse(readFileSync(path.join(ROOT, "package.json"), "utf8"));

/** What the element declares only because Lit or the browser calls it. */
const LIFECYCLE = /^(styles|properties|\w+Callback)$/;

const indented = (text) => text.replace(/^/gm, "  ");
const block = (lines) => (lines.length > 0 ? `{\n${indented(lines.join("\n"))}\n}` : "{}");
const unionOf = (parts) =>
  parts.includes("true") && parts.includes("false")
    ? unionOf(["boolean", ...parts.filter((part) => part !== "true" && part !== "false")])
    : parts.toSorted().join(" | ");

/** Gives each entry's declarations as lines, and the names of the state's fields. */
export function readTypes() {
  const files = [exports["."].node, exports["."].default].map(({ types }) => path.join(ROOT, types));
  const options = { strict: true, types: [], lib: ["es2022", "dom"], module: "preserve" };
  const program = ts.createProgram(files, ts.convertCompilerOptionsFromJson(options, ROOT).options);
  // A name that does not resolve would pass as `any`.
  const own = program.getSourceFiles().filter((file) => !program.isSourceFileDefaultLibrary(file));
  const errors = own.flatMap((file) => program.getSemanticDiagnostics(file));
  if (errors.length > 0) throw new Error(ts.formatDiagnostics(errors, ts.createCompilerHost({})));
  const checker = program.getTypeChecker();
  const [node, browser] = files.map((file) => describeEntry(program, program.getSourceFile(file)));

  const viewer = checker.getDeclaredTypeOfSymbol(browser.exported.get("ProflensViewer"));
  const state = checker.getTypeOfSymbol(viewer.getProperty("state"));
  const tags = checker.resolveName("HTMLElementTagNameMap", undefined, ts.SymbolFlags.Type, false);
  const global = `global HTMLElementTagNameMap ${browser.bodyOf(checker.getDeclaredTypeOfSymbol(tags))}`;
  return {
    node: node.lines,
    browser: [...browser.lines, global],
    state: browser.bodyOf(state),
    stateFields: state.getProperties().map(({ name }) => name),
  };
}

function describeEntry(program, file) {
  const checker = program.getTypeChecker();
  const targetOf = (symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exported = new Map(
    checker.getExportsOfModule(checker.getSymbolAtLocation(file)).map((it) => [it.name, targetOf(it)]),
  );
  const sorted = [...exported].sort(([a], [b]) => (a < b ? -1 : 1));
  const names = new Map(sorted.map(([name, it]) => [checker.getDeclaredTypeOfSymbol(it), name]));
  const viewer = exported.get("ProflensViewer");
  const state = viewer && checker.getDeclaredTypeOfSymbol(viewer).getProperty("state");
  if (state) names.set(checker.getTypeOfSymbol(state), "(state)");

  const isBuiltIn = (node) => program.isSourceFileDefaultLibrary(node.getSourceFile());
  const isStandard = (symbol) => symbol?.declarations?.every(isBuiltIn) ?? true;
  const isNamedStandard = ({ symbol }) => symbol?.declarations?.some(isBuiltIn) && symbol.name !== "__type";

  function textOf(type, isOptional = false) {
    if (!type.isUnion()) return (type.flags & ts.TypeFlags.Object && names.get(type)) || structureOf(type);
    const parts = type.types.filter((part) => !isOptional || !(part.flags & ts.TypeFlags.Undefined));
    // The compiler flattens `Amount | null`, so an exported union is found by its parts.
    const isWithin = (union) => union.isUnion() && union.types.every((part) => parts.includes(part));
    const [named] = [...names.keys()].filter(isWithin);
    const rest = parts.filter((part) => !named?.types.includes(part));
    return unionOf([...(named ? [names.get(named)] : []), ...rest.map((part) => textOf(part))]);
  }

  function structureOf(type) {
    if (type.isUnion()) return unionOf(type.types.map((part) => textOf(part)));
    if (type.isIntersection()) return bodyOf(type);
    if (!(type.flags & ts.TypeFlags.Object)) return checker.typeToString(type);
    const isGeneric = type.objectFlags & ts.ObjectFlags.Reference;
    const given = isGeneric ? checker.getTypeArguments(type).map((it) => textOf(it)) : [];
    if (checker.isTupleType(type)) return `[${given.join(", ")}]`;
    if (isNamedStandard(type)) return type.symbol.name + (given.length > 0 ? `<${given.join(", ")}>` : "");
    return type.getCallSignatures().map(signatureOf).join(" & ") || bodyOf(type);
  }

  function signatureOf(signature) {
    const parameters = signature.parameters.map((parameter) => {
      const isOptional = checker.isOptionalParameter(parameter.valueDeclaration);
      return (isOptional ? "optional " : "") + textOf(checker.getTypeOfSymbol(parameter), isOptional);
    });
    return `(${parameters.join(", ")}) => ${textOf(signature.getReturnType())}`;
  }

  function membersOf(type) {
    const flagsOf = ({ declarations }) => ts.getCombinedModifierFlags(declarations[0]);
    const isPublic = (member) =>
      !member.name.startsWith("#") && !(flagsOf(member) & ts.ModifierFlags.NonPublicAccessibilityModifier);
    return type
      .getProperties()
      .filter((member) => !isStandard(member) && isPublic(member) && !LIFECYCLE.test(member.name))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
      .map((member) => {
        const isOptional = Boolean(member.flags & ts.SymbolFlags.Optional);
        const isGetter = (member.flags & ts.SymbolFlags.Accessor) === ts.SymbolFlags.GetAccessor;
        const lead = isGetter || flagsOf(member) & ts.ModifierFlags.Readonly ? "readonly " : "";
        const text = textOf(checker.getTypeOfSymbol(member), isOptional);
        return `${lead}${member.name}${isOptional ? "?" : ""}: ${text}`;
      });
  }

  const bodyOf = (type) => block(membersOf(type));

  function standardBaseOf(type) {
    const [base] = type.getBaseTypes() ?? [];
    return base && (isNamedStandard(base) ? base.symbol.name : standardBaseOf(base));
  }

  function declarationOf([name, symbol]) {
    const declared = checker.getDeclaredTypeOfSymbol(symbol);
    if (!(symbol.flags & ts.SymbolFlags.Value)) return `type ${name} = ${structureOf(declared)}`;
    const value = checker.getTypeOfSymbol(symbol);
    if (!(symbol.flags & ts.SymbolFlags.Class)) return `value ${name}: ${structureOf(value)}`;
    const base = standardBaseOf(declared);
    const members = [
      ...value.getConstructSignatures().map((signature) => `new ${signatureOf(signature)}`),
      ...membersOf(value).map((member) => `static ${member}`),
      ...membersOf(declared),
    ];
    return `class ${name}${base ? ` extends ${base}` : ""} ${block(members)}`;
  }

  return { exported, bodyOf, lines: sorted.map(declarationOf) };
}
