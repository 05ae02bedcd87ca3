import { FolderDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { counted } from '../../core/base/wording.ts';
import { api, droppedRun } from '../host/host.ts';
import { notify, notifyError, outdateErrors } from '../state/notices.ts';
import { closeDialog, showRun } from '../state/view.ts';
import { Empty } from '../ui/Empty.tsx';
import { Field } from '../ui/Field.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { PANES } from '../features.ts';

async function importRun(source: Parameters<typeof api.runs.import>[0]): Promise<void> {
  const { uuid, count } = await api.runs.import(source);
  notify('info', { message: `Imported ${counted(count, 'run')}.` });
  showRun(uuid);
}

export function ImportDialog(): ReactNode {
  return (
    <FormModal
      title="Import a run"
      description="A run from CI joins this project's history. You can also drop it on the window."
      submit="Import"
      onSubmit={({ path = '' }) => importRun({ path: path.trim() }).then(closeDialog)}
    >
      <Field label="Path of its zip or folder" name="path" required />
    </FormModal>
  );
}

/** Takes the runs, tests and hierarchies that are dropped anywhere on the window. */
export function DropZone(): ReactNode {
  const [phase, setPhase] = useState<'over' | 'importing'>();
  useEffect(() => {
    const stop = new AbortController();
    // In turn, so that the run that was dropped last is the one that shows.
    let imports = Promise.resolve();
    // In the capture phase, or the editor would paste the file's bytes.
    const on = (
      type: 'dragenter' | 'dragover' | 'dragleave' | 'drop',
      handle: (event: DragEvent) => void,
    ): void =>
      window.addEventListener(
        type,
        (event) => {
          const isForInput =
            event.target instanceof HTMLInputElement && event.target.type === 'file';
          const isForApp =
            event.target instanceof Element && event.target.matches('[data-takes-files]');
          if (isForApp) setPhase(undefined);
          if (!event.dataTransfer?.types.includes('Files') || isForInput || isForApp) return;
          event.preventDefault();
          event.stopPropagation();
          handle(event);
        },
        { capture: true, signal: stop.signal },
      );
    // Where the element under the pointer has just changed, its `dragenter` alone decides on the drop.
    for (const type of ['dragenter', 'dragover'] as const) on(type, () => setPhase('over'));
    on('dragleave', ({ relatedTarget }) => void (relatedTarget ?? setPhase(undefined)));
    on('drop', ({ dataTransfer }) => {
      outdateErrors();
      const files = [...(dataTransfer?.files ?? [])];
      const [file] = files;
      if (PANES.importTests && file && /\.(json|side|ya?ml)$/i.test(file.name)) {
        setPhase(undefined);
        return void PANES.importTests(files).catch(notifyError);
      }
      if (file && /\.(xml|uix|txt)$/i.test(file.name)) {
        setPhase(undefined);
        return void api.dump.open({ file }).catch(notifyError);
      }
      const dropped = [...(dataTransfer?.items ?? [])]
        .filter(({ kind }) => kind === 'file')
        .map(droppedRun);
      setPhase('importing');
      for (const source of dropped)
        imports = imports
          .then(() => source)
          .then(importRun)
          .catch(notifyError);
      void imports.then(() => setPhase(undefined));
    });
    return () => stop.abort();
  }, []);
  return (
    phase && (
      <div className="drop-zone" role="status">
        <Empty
          icon={FolderDown}
          title={
            phase === 'over'
              ? "Drop a run, a saved hierarchy, or tests of Chrome's Recorder, Selenium IDE or Maestro"
              : 'Importing…'
          }
        />
      </div>
    )
  );
}
