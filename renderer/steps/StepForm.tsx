import { type KeyboardEvent, type ReactNode, useState } from 'react';
import { stepLines } from '../../core/language/scenario/editing/format.ts';
import { loadStep } from '../../core/language/scenario/load.ts';
import { type Action, type Step, STEPS } from '../../core/language/steps/step.ts';
import { api } from '../host/host.ts';
import { useAttempt } from '../state/calls.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { selectStep } from './actions.ts';

interface Props {
  op: 'insert' | 'replace';
  index: number;
  step?: Step;
}

const cancel = (): void => useView.setState({ stepForm: null });

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

export function StepForm({ op, index, step }: Props): ReactNode {
  const [text, setText] = useState(step ? stepLines(step).join('\n') : '');
  const attempt = useAttempt();
  const action = /^\w+/.exec(text)?.[0] ?? '';
  const help = Object.hasOwn(STEPS, action)
    ? STEPS[action as Action].description
    : `One of: ${Object.keys(STEPS).join(', ')}.`;

  const apply = (): void =>
    attempt.start(async () => {
      const loaded = loadStep(text);
      if (!loaded.step) throw new Error(loaded.problems.map(({ message }) => message).join('\n'));
      await api.editing.edit({ op, index, step: loaded.step });
      selectStep(index);
    });

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    if (event.key === 'Escape') cancel();
    if (event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    if (!attempt.pending) apply();
  }

  return (
    <li className="step-form">
      <textarea
        ref={focusAtEnd}
        className="mono"
        aria-label="Step as YAML"
        placeholder="tap: { label: Save }"
        spellCheck={false}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <small>
        <Prose text={help} />
      </small>
      <FaultNote fault={attempt.fault} />
      <div className="row">
        <Button
          look="primary"
          keys="Enter"
          label="Apply"
          disabled={attempt.pending}
          onClick={apply}
        >
          Apply
        </Button>
        <Button look="outlined" keys="Esc" label="Cancel" onClick={cancel}>
          Cancel
        </Button>
      </div>
    </li>
  );
}
