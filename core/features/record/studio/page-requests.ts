import type { Dialog } from '../../../engine/driver.ts';
import type { Recorder } from '../recorder.ts';
import type { Session } from '../../../engine/session/session.ts';
import type { StudioParts } from '../../../services/studio/means.ts';
import { keepUploads } from './uploads.ts';

export interface Hand {
  /** A run has the app, and answers for itself. */
  isRunning(): boolean;
  isInWindow(): boolean;
  /** After the input that is under way. The recorder is undefined unless recording. */
  inTurn(work: (recorder: Recorder | undefined) => void | Promise<void>): Promise<void>;
}

/** Puts to the user what a headless page cannot show: its dialogs, file choosers and popups. */
export function followPageRequests(
  session: Session,
  { store, workspace, live }: StudioParts,
  hand: Hand,
): void {
  const report = (error: unknown): void => (session.ended ? undefined : store.report(error));

  const ask = async (dialog: Dialog): Promise<void> => {
    const { kind, message, defaultText } = dialog;
    const { answer, values } = await store.ask({
      kind: 'dialog',
      dialog: kind,
      message,
      defaultText,
    });
    const [accept, text] = [answer === 'provide', values?.text ?? ''];
    dialog.answer(accept, text);
    // In a window, the browser says how it was answered, wherever that happened.
    if (!hand.isInWindow())
      hand.inTurn((recorder) => recorder?.noteDialog(kind, accept, text)).catch(report);
  };
  session.askAbout = (dialog) => (hand.isRunning() ? undefined : ask(dialog));

  const chooseFiles = async (ref: string, multiple: boolean): Promise<void> => {
    const { files = [] } = await store.ask({ kind: 'files', multiple });
    if (files.length === 0) return;
    await hand.inTurn(async (recorder) => {
      const { paths, names } = await keepUploads(files, workspace, recorder !== undefined);
      await recorder?.noteUpload(names);
      await session.app().setFiles(ref, paths);
    });
  };

  session.listen((event) => {
    const isAsking = store.state.prompt?.kind === 'dialog';
    if (event.type === 'lost' && isAsking) store.answer({ answer: 'cancel' });
    if (hand.isRunning() || session !== live.session) return;
    if (event.type === 'fileChooser') chooseFiles(event.ref, event.multiple).catch(report);
    if (event.type === 'dialogClosed') {
      if (isAsking) store.answer({ answer: 'cancel' });
      hand
        .inTurn((recorder) => recorder?.noteDialog(event.kind, event.accept, event.text))
        .catch(report);
    }
    if (event.type === 'tabOpened') {
      live.touch();
      // A tab that has closed again, as one for a download does, needs no following.
      hand.inTurn(() => session.app().switchTab(event.id)).catch(() => undefined);
    }
  });
}
