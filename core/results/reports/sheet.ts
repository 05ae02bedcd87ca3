// A few figures and tables, which the terminal and a web page show alike.
import { cut, oneLine } from './text.ts';

export type Tone = 'good' | 'warn' | 'bad';

/** A number is a count. A ratio runs from 0 to 1. */
export type Cell = string | number | { ratio: number } | { text: string; tone: Tone };

export interface Section {
  title: string;
  note?: string;
  columns?: string[];
  rows?: Cell[][];
}

export interface Sheet {
  title: string;
  figures: Record<string, Cell>;
  note?: string;
  sections: Section[];
}

/** One long name must not push the columns after it out of sight. */
const WIDEST_COLUMN = 60;

export function cellText(cell: Cell): string {
  if (typeof cell !== 'object') return String(cell);
  if ('text' in cell) return cell.text;
  // Only all is 100%, and only none is 0%.
  const percent = Math.min(Math.max(Math.round(cell.ratio * 100), Math.ceil(cell.ratio)), 99);
  return `${cell.ratio === 1 ? 100 : percent}%`;
}

export function isFigure(cell: Cell | undefined): boolean {
  return typeof cell === 'number' || (typeof cell === 'object' && 'ratio' in cell);
}

/** Without those that have nothing to say. */
export function shownSections({ sections }: Sheet): Section[] {
  return sections.filter(({ note, rows }) => note ?? rows?.length);
}

export function sheetText(sheet: Sheet): string {
  const figures = Object.entries(sheet.figures).map(([name, cell]) => `${name}: ${cellText(cell)}`);
  const sections = shownSections(sheet).map(({ title, note, columns = [], rows = [] }) => [
    oneLine(title),
    ...[...(note ? [oneLine(note)] : []), ...tableLines(columns, rows)].map((line) => `  ${line}`),
  ]);
  return [[figures.join('   '), sheet.note ?? ''], ...sections]
    .map((lines) => lines.filter(Boolean).join('\n'))
    .join('\n\n');
}

function tableLines(columns: string[], rows: Cell[][]): string[] {
  if (rows.length === 0) return [];
  const texts = [columns, ...rows].map((row) => row.map((cell) => oneLine(cellText(cell))));
  const widths = columns.map((_, at) =>
    texts.reduce((most, row) => Math.min(Math.max(most, row[at]?.length ?? 0), WIDEST_COLUMN), 0),
  );
  const fit = (text: string, at: number): string => {
    const width = widths[at] ?? 0;
    if (isFigure(rows[0]?.[at])) return text.padStart(width);
    return at === columns.length - 1 ? text : cut(text, width).padEnd(width);
  };
  return texts.map((row) => row.map(fit).join('  ').trimEnd());
}
