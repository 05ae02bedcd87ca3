import { counted } from '../../core/base/wording.ts';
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
  const lines = imported.map(
    ({ file, commands, unconverted }) =>
      `Imported ${commands - unconverted} of ${counted(commands, 'command')} as ${file}.`,
  );
  const rest = imported.some(({ unconverted }) => unconverted > 0)
    ? ['The others are marked among the steps.']
    : [];
  notify('info', { message: [...lines, ...rest].join('\n') });
  return true;
}

/** A dropped file may also be a saved hierarchy. */
export async function importDropped(files: File[]): Promise<void> {
  if (!(await importTests(files))) await api.dump.open({ file: files[0]! });
}
