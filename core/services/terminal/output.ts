import { type Sheet, sheetText } from '../../results/reports/sheet.ts';
import { printable, printableJson } from '../../results/reports/text.ts';

export interface OutputOptions {
  json?: boolean;
  html?: string;
}

export function say(text: string): void {
  console.log(printable(text));
}

export function warn(text: string): void {
  console.error(printable(`Warning: ${text}`));
}

/** Prints an advisory command's findings. They never make it fail. */
export async function present(
  kind: string,
  findings: object,
  sheet: Sheet,
  { json, html }: OutputOptions,
): Promise<void> {
  if (html !== undefined) {
    const [{ writeWhole }, { sheetPage }] = await Promise.all([
      import('../../base/files.ts'),
      import('../../results/reports/html/sheet-page.ts'),
    ]);
    await writeWhole(html, sheetPage(sheet));
    console.error(printable(`Wrote ${html}`));
  }
  if (json) console.log(printableJson({ schema: `reins.${kind}.v1`, ok: true, ...findings }));
  else say(sheetText(sheet));
}

/** For progress, which is no part of the result. */
export function tell(line: string): void {
  console.error(printable(line));
}

export function conclude(
  kind: string,
  { json }: OutputOptions,
  result: { ok: boolean; [more: string]: unknown },
  lines: (string | false | undefined)[],
): void {
  if (json) console.log(printableJson({ schema: `reins.${kind}.v1`, ...result }));
  else say(lines.filter(Boolean).join('\n'));
}
