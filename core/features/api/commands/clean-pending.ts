import { chooseTarget, projectWithoutConfig } from '../../../project/project.ts';
import { isAlive } from '../../../base/processes.ts';
import { explainError } from '../../../base/errors.ts';
import { REDACTED } from '../../../language/element/describe.ts';
import { displayPath } from '../../../base/files.ts';
import { counted } from '../../../base/wording.ts';
import { listPending } from '../run/pending.ts';
import { sendUndo } from '../run/undo.ts';
import { requestTitle } from '../steps/fields.ts';
import { say } from '../../../services/terminal/output.ts';
import { loadSecrets } from '../../../services/runtime/runtime.ts';
import { findProject } from '../../../services/terminal/target-options.ts';

/** Sends the undos of runs that are no longer there to send them. */
export async function cleanPending(
  root: string,
  { config, dryRun }: { config?: string; dryRun?: boolean },
): Promise<number> {
  const pending = (await listPending(root)).filter(({ pid }) => !isAlive(pid));
  const project = await findProject([], { config });
  let failures = 0;
  for (const entry of pending) {
    const title = requestTitle(entry.request);
    const home = project ?? projectWithoutConfig(entry.url, root);
    const target = { ...chooseTarget(home, project && entry.target), url: entry.url };
    const { bindings, masker } = await loadSecrets(target, []);
    bindings.secretValues([entry.request, target.api]).forEach((value) => masker.learn(value));
    const fault = JSON.stringify(entry.request).includes(REDACTED)
      ? `It needs a secret that only its run knew. Undo it by hand, and delete ${displayPath(entry.file)}.`
      : dryRun
        ? undefined
        : await sendUndo(entry, { target, bindings, masker }).then(() => undefined, explainError);
    if (fault) failures++;
    say(
      masker.text(
        fault ? `Not undone: ${title}. ${fault}` : `${dryRun ? 'Would send' : 'Sent'} ${title}`,
      ),
    );
  }
  say(
    `${dryRun ? 'Would finish' : 'Finished'} ${pending.length - failures} of ${counted(pending.length, 'pending undo')}.`,
  );
  return failures > 0 ? 1 : 0;
}
