// A body of multipart/form-data.
import { openAsBlob } from 'node:fs';
import path from 'node:path';
import type { Request } from '../steps/fields.ts';

/** Gives the whole paths of files that a scenario names. */
export type Locate = (names: string[]) => Promise<string[]>;

/** `shown` stands for it in the evidence, with each file's name and size in place of its content. */
export async function multipartOf(
  parts: NonNullable<Request['multipart']>,
  locate: Locate | undefined,
): Promise<{ type: string; bytes: Uint8Array; shown: string }> {
  const [form, shown] = [new FormData(), new URLSearchParams()];
  for (const [name, given] of Object.entries(parts))
    for (const part of [given].flat()) {
      if (typeof part === 'string') {
        for (const each of [form, shown]) each.append(name, part);
        continue;
      }
      const { file, text = '', type, filename = path.basename(file ?? name) } = part;
      const [place] = file === undefined ? [] : ((await locate?.([file])) ?? []);
      const blob = place ? await openAsBlob(place, { type }) : new Blob([text], { type });
      form.append(name, blob, filename);
      shown.append(name, `${filename}, ${blob.size} bytes`);
    }
  const encoded = new Response(form);
  const type = encoded.headers.get('content-type') ?? '';
  return { type, bytes: await encoded.bytes(), shown: shown.toString() };
}
