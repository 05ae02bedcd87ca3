import { parse } from 'csv-parse/sync';
import { messageOf, UserError } from '../../base/errors.ts';
import { MAX_ROWS } from './settings.ts';

const SEPARATORS = [',', ';', '\t', '|'];
/** How far down the header may stand, under a title and blank rows. */
const HEADER_DEPTH = 20;

export type Row = Record<string, string>;

interface Line {
  record: string[];
  info: { lines: number };
}

/** As a column's name is compared: `First name`, `first_name` and `firstName` are one. */
function bare(name: string): string {
  return name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');
}

/**
 * The rows of a table as a spreadsheet saves it. Its header is the first line that names the
 * `wanted` columns, which also tells the separator.
 */
export function readTable(text: string, file: string, wanted: string[]): Row[] {
  const body = text.replace(/^"?sep=."?(?=\r?\n)/i, '');
  const namesAll = ({ record }: Line): boolean =>
    wanted.every((name) => record.some((cell) => bare(cell) === bare(name)));
  const tops = SEPARATORS.map((delimiter) => ({
    delimiter,
    lines: linesOf(body, delimiter, true),
  }));
  const headers = tops.flatMap(({ delimiter, lines }) => {
    const at = lines.findIndex(namesAll);
    return at < 0 ? [] : [{ delimiter, at, width: lines[at]?.record.length ?? 0 }];
  });
  if (headers.length === 0) {
    const rows = tops.flatMap(({ lines }) => lines.slice(0, 1).map(({ record }) => record));
    const [widest] = rows.sort((a, b) => b.length - a.length);
    if (!widest) throw new UserError(`${file} is empty: it needs a header line.`);
    const missing = wanted.filter((name) => !widest.some((cell) => bare(cell) === bare(name)));
    throw new UserError(
      `${file} has no column ${missing.join(', ')}. Its first line has: ${widest.join(', ')}.`,
    );
  }

  // Several are equally wide only where the header has one column, and so no separator.
  const width = Math.max(...headers.map((header) => header.width));
  const faults: unknown[] = [];
  for (const { delimiter, at } of headers.filter((header) => header.width === width)) {
    try {
      return rowsOf(linesOf(body, delimiter, false).slice(at), wanted);
    } catch (error) {
      faults.push(error);
    }
  }
  throw new UserError(`${file}: ${messageOf(faults[0]).replace(/\.?$/, '.')}`);
}

function linesOf(text: string, delimiter: string, topOnly: boolean): Line[] {
  return parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n'],
    info: true,
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    skip_records_with_error: topOnly,
    to: HEADER_DEPTH + (topOnly ? 0 : MAX_ROWS + 1),
  }) as unknown as Line[];
}

function rowsOf([header, ...lines]: Line[], wanted: string[]): Row[] {
  if (lines.length > MAX_ROWS) {
    throw new UserError(`it is over the limit of ${MAX_ROWS.toLocaleString('en')} rows`);
  }
  const written = header?.record ?? [];
  const names = written.map((cell) => {
    const name = cell.trim();
    return wanted.includes(name) ? name : (wanted.find((one) => bare(one) === bare(name)) ?? name);
  });
  const places = new Map(names.map((name, at) => [name, at]));
  const repeated = names.find((name, at) => name !== '' && places.get(name) !== at);
  if (repeated !== undefined) throw new UserError(`its header has the column ${repeated} twice`);
  const width = names.findLastIndex(Boolean) + 1;
  // Whoever types a space after each separator in the header does so in the rows too.
  const isSpaced = written.some((cell) => cell !== cell.trim());

  return lines.map(({ record, info }) => {
    if (record.length < width || record.some((cell, at) => at >= width && cell.trim() !== '')) {
      const advice =
        record.length > width ? '; put quotes around a cell that holds the separator' : '';
      throw new UserError(
        `line ${info.lines} has ${record.length} cells, but the header has ${width}${advice}`,
      );
    }
    const cells = record.map((cell) =>
      isSpaced ? cell.trim().replace(/^"([^"]*)"$/, '$1') : cell,
    );
    return Object.fromEntries(names.flatMap((name, at) => (name ? [[name, cells[at] ?? '']] : [])));
  });
}
