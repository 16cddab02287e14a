// Which columns a table shows, in what order and how wide.
import type { Cell, ColumnHead, Page } from "../../engine/generated/protocol.ts";

const SHARE_CHARACTERS = 6;
/** What the names keep for themselves, in characters. */
const NAME_CHARACTERS = 22;

const widthOf = ({ title, characters, hasShare, isWords }: ColumnHead): number =>
  Math.max(Math.min(title.length, 16) + 2, characters + (hasShare ? SHARE_CHARACTERS : 0)) +
  (isWords ? 2.5 : 1.5);

function withColumns(page: Page, pick: (columns: ColumnHead[]) => ColumnHead[]): Page {
  const columns = pick(page.columns);
  const places = columns.map((column) => page.columns.indexOf(column));
  const rows = page.rows.map((row) => ({ ...row, cells: places.flatMap((place) => row.cells[place] ?? []) }));
  return { ...page, rows, columns };
}

const isOfOneRun = ({ id }: ColumnHead): boolean => id === "before" || id === "after";
const isChange = ({ id }: ColumnHead): boolean => id === "change" || id === "relative";

/** A comparison has its change beside the name. In a narrow panel, both runs are left out. */
export function changeFirst(page: Page, dropsRuns: boolean): Page {
  if (page.listing || !page.columns.some(isOfOneRun)) return page;
  return withColumns(page, (columns) => [
    ...columns.filter(isChange),
    ...columns.filter((column) => !isChange(column) && !(dropsRuns && isOfOneRun(column))),
  ]);
}

/** Drops the last columns of a table that cannot scroll sideways. */
export function fitted(page: Page, pixels: number): Page {
  const CHARACTER_PIXELS = 8.3;
  let room = pixels / CHARACTER_PIXELS - NAME_CHARACTERS;
  const count = Math.max(1, page.columns.filter((column) => (room -= widthOf(column)) >= 0).length);
  return withColumns(page, (columns) => columns.slice(0, count));
}

/** With rounded figures. A listing leaves more room to its code. */
export function rounded(page: Page): Page {
  const isShare = (column?: ColumnHead): boolean => !!page.listing && column?.id === "inclusive";
  const round = (cell: Cell, at: number): Cell => {
    const mark = cell.text.startsWith("≈") ? "≈" : "";
    return { ...cell, text: isShare(page.columns[at]) && cell.share ? mark : (cell.brief ?? cell.text) };
  };
  const narrow = (column: ColumnHead): ColumnHead => ({
    ...column,
    characters: isShare(column) && column.hasShare ? 0 : column.briefCharacters + (page.listing ? 1 : 0),
  });
  const rows = page.rows.map((row) => ({ ...row, cells: row.cells.map(round) }));
  return { ...page, rows, columns: page.columns.map(narrow) };
}

/** A narrow listing keeps one short figure in each column, so that its code has room. */
export function terse(page: Page): Page {
  const kept = withColumns(page, (columns) => columns.filter((column) => !isOfOneRun(column)));
  const cut = (cell: Cell): Cell =>
    cell.share ? { ...cell, text: cell.text.startsWith("≈") ? "≈" : "" } : cell;
  const narrow = (column: ColumnHead): ColumnHead => ({
    ...column,
    title: column.id === "inclusive" ? "Incl." : column.title,
    characters: column.hasShare ? 0 : column.characters,
  });
  const rows = kept.rows.map((row) => ({ ...row, cells: row.cells.map(cut) }));
  return { ...kept, rows, columns: kept.columns.map(narrow) };
}

/** How many columns of figures stand between the names and their bars. */
export const columnsBeforeBars = ({ columns }: Page): number => Math.max(1, columns.filter(isChange).length);

/** The CSS variables that all rows lay themselves out by. */
export function columnLayout(page: Page, hasBars: boolean): string {
  const { columns, listing, nameCharacters, isTree } = page;
  const widths = columns.map(widthOf);
  const tracks = widths.map((width) => `${width}ch`);
  if (hasBars) tracks.splice(columnsBeforeBars(page), 0, "minmax(var(--least-bars), 1fr)");
  // A letter is narrower than a digit. A tree's names widen in steps, as it is opened.
  const name = Math.ceil(nameCharacters * 0.9) + 4;
  return [
    `--columns: ${tracks.join(" ") || 0}`,
    `--columns-width: ${widths.reduce((sum, width) => sum + width, 0)}ch`,
    `--name: ${isTree ? Math.max(Math.ceil(name / 20) * 20, 60) : Math.max(name, 36)}ch`,
    listing ? `--gutter: ${listing.gutter}ch; --longest: ${listing.longest}ch` : "",
  ].join("; ");
}

/** For each column of figures, whether only a part of it is in view. A cut number would read as another. */
export function cutColumns(stage: HTMLElement, hasPinnedNames: boolean): boolean[] {
  if (stage.scrollWidth <= stage.clientWidth) return [];
  const [name, ...figures] = [...stage.querySelectorAll(".heads > *")].map((it) =>
    it.getBoundingClientRect(),
  );
  const { left } = stage.getBoundingClientRect();
  const [from, to] = [hasPinnedNames && name ? name.right : left, left + stage.clientWidth];
  // The space at a column's left may be covered.
  const SLACK = 8;
  return figures.map((it) => it.width <= to - from && (it.left + SLACK < from || it.right > to + 1));
}
