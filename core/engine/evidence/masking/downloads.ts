import { isUtf8 } from 'node:buffer';
import type { Masked } from './masked.ts';
import type { Masker } from './masker.ts';

/** Undefined for a file in which no secret could be found, such as an archive, a PDF or a picture. */
export async function maskedDownload(
  content: Uint8Array,
  masker: Masker,
): Promise<Masked | Masked<Uint8Array> | undefined> {
  const text = isUtf8(content) ? Buffer.from(content).toString() : undefined;
  if (text === undefined || /^%PDF|\0/.test(text)) return masker.opaque(content);
  // In a table, the name of a value stands at the top of its column.
  const delimiter = /^[^\n{<]*?([,;\t])/.exec(text)?.[1];
  if (delimiter) {
    const { parse } = await import('csv-parse/sync');
    const leniently = {
      relax_column_count: true,
      relax_quotes: true,
      skip_records_with_error: true,
    };
    masker.notice(parse(text, { delimiter, columns: true, bom: true, ...leniently }));
  }
  return masker.text(text);
}
