// Edits a code editor by its own commands, as its field holds only a part of its text.
import { UserError } from '../../base/errors.ts';
import type { KeyAction } from '../../language/steps/app.ts';
import { type FrameAgents, unlessGone } from './agent/frame-agents.ts';

/** What editing needs of its tab. */
interface Keyboard {
  readonly agents: FrameAgents;
  keys(action: KeyAction): Promise<void>;
  settle(): Promise<void>;
}

/** An editor may ask its plugins before it pastes. */
const PASTE_PATIENCE_MS = 2000;

export const END_OF_TEXT = process.platform === 'darwin' ? 'Meta+ArrowDown' : 'Control+End';

/** The editor has the focus. */
export async function replaceInEditor(tab: Keyboard, ref: string, text: string): Promise<void> {
  const press = (keys: string): Promise<void> => tab.keys({ kind: 'press', keys });
  const agent = tab.agents.of(ref);
  await press('ControlOrMeta+A');
  // One character alone may be taken for a key, and get its closing bracket.
  const pasted = text.length === 1 ? `${text}_` : text;
  if (pasted !== '' && (await unlessGone(() => agent.call('pasteInto', ref, pasted))) === false)
    await tab.keys({ kind: 'insert', text: pasted });
  if (text.length <= 1) await tab.settle().then(() => press('Backspace'));

  const deadline = performance.now() + PASTE_PATIENCE_MS;
  for (;;) {
    await tab.settle();
    await press('ControlOrMeta+A');
    const holds = await unlessGone(() => agent.call('holdsText', ref, text));
    await press(END_OF_TEXT);
    if (holds !== false) return;
    if (performance.now() > deadline)
      throw new UserError(
        'The editor did not take the text as it is.',
        'look whether it is read-only, or reformats what is pasted',
      );
  }
}

/** The editor has the focus. Its caret is then at the end. */
export async function readEditor(tab: Keyboard, ref: string): Promise<string | undefined> {
  await tab.keys({ kind: 'press', keys: 'ControlOrMeta+A' });
  const held = await unlessGone(() => tab.agents.of(ref).call('selectedIn', ref));
  await tab.keys({ kind: 'press', keys: END_OF_TEXT });
  return held?.replace(/\r\n?/g, '\n');
}
