import { api, pathOf } from '../host/host.ts';
import { notify } from '../state/notices.ts';
import { showEditor } from '../state/view.ts';

/** False for one JSON file that holds no test. */
export async function importTests(files: File[]): Promise<boolean> {
  const imported = await api.conversions.import({
    files: files.map((content) => ({ content, path: pathOf(content) })),
  });
  if (!imported) return false;
  showEditor('steps');
  const lines = imported.flatMap(({ report }) => report);
  const rest = imported.some(({ unconverted }) => unconverted > 0)
    ? ['The commands that did not convert are marked among the steps.']
    : [];
  const stays = imported.some(({ losses }) => losses > 0);
  notify('info', { message: [...lines, ...rest].join('\n') }, stays);
  return true;
}

/** A dropped file may also be a saved hierarchy. */
export async function importDropped(files: File[]): Promise<void> {
  if (!(await importTests(files))) await api.dump.open({ file: files[0]! });
}
