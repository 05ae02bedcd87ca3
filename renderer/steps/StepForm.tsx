import { flushSync } from 'react-dom';
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import type { ScenarioEdit } from '../../core/language/scenario/editing/edit.ts';
import { pairLines, stepLines } from '../../core/language/scenario/editing/format.ts';
import { writtenAt } from '../../core/language/scenario/editing/places.ts';
import { loadEntry } from '../../core/language/scenario/load.ts';
import type { Problem } from '../../core/language/scenario/problem.ts';
import { assertion, ASSERTIONS } from '../../core/language/steps/assertion.ts';
import type { StepDefinition } from '../../core/language/steps/definition.ts';
import { type Action, step as stepSchema, STEPS } from '../../core/language/steps/step.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';
import type { StepFormView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { FaultNote, Prose } from '../ui/FaultNote.tsx';
import { selectPlace } from './actions.ts';
import { applyDraft, discardDraft, type Draft, hasDraft, useDraft } from './draft.ts';
import { keepDrafts } from './kept-draft.ts';
import { paramsFor, stepIn } from './places.ts';
import { fieldsOf } from './step-fields.ts';
import { StepFields } from './StepFields.tsx';

/** What a suite needs beside its recorded steps. */
const COMMON: Record<string, string> = {
  navigate: 'Open an address',
  http: 'Send a request',
  exec: 'Run a program',
  eval: 'Run a script in the page',
  use: 'Use a component',
  generate: 'Make up a value',
};

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus();
  field?.setSelectionRange(field.value.length, field.value.length);
}

/** An entry of `interrupts` is edited by its condition. */
const isCondition = ({ list }: StepFormView): boolean =>
  list.length === 1 && list[0] === 'interrupts';
const isCheck = (form: StepFormView): boolean => isCondition(form) || form.list[0] === 'expect';

function textAt(form: StepFormView): string {
  const state = useStudio.getState();
  if (form.op === 'insert' || !state.flow) return '';
  if (isCondition(form))
    return pairLines(
      parsedFlow(state).scenario?.interrupts[form.index]?.condition.value ?? {},
    ).join('\n');
  const written = writtenAt(state.flow.text, state.flow.scenario, form);
  // Text with an alias cannot be read apart from its file.
  if (
    loadEntry<unknown>(isCheck(form) ? assertion : stepSchema, written, paramsFor(form.list)).value
  )
    return written;
  const step = stepIn(form) ?? {};
  return (isCheck(form) ? pairLines(step.assert?.[0] ?? {}) : stepLines(step)).join('\n');
}

function loaded<Value>({ value, problems }: { value?: Value; problems: Problem[] }): Value {
  if (!value) throw new Error(problems.map(({ message }) => message).join('\n'));
  return value;
}

function editFor(form: StepFormView, typed: string): ScenarioEdit {
  if (!isCheck(form))
    return { ...form, typed, step: loaded(loadEntry(stepSchema, typed, paramsFor(form.list))) };
  const condition = loaded(loadEntry(assertion, typed));
  if (!isCondition(form)) return { ...form, typed, step: { assert: [condition] } };
  return form.op === 'insert'
    ? { op: 'append', list: form.list, entry: { condition } }
    : { op: 'set', path: [...form.list, form.index, 'condition'], value: condition };
}

keepDrafts(editFor);

export function StepForm(form: StepFormView): ReactNode {
  const [written] = useState(() => textAt(form));
  const [text, setText] = useState(() => useDraft.getState().draft?.text ?? written);
  /** Grows when the text changes other than through the fields, which then read it anew. */
  const [edition, setEdition] = useState(0);
  const fault = useDraft((state) => state.fault);
  const frame = useRef<HTMLLIElement>(null);
  const kinds: Record<string, Pick<StepDefinition, 'description' | 'example'>> = isCheck(form)
    ? ASSERTIONS
    : STEPS;
  const kind = [...text.matchAll(/^(?:\{ *)?(\w+):/gm)]
    .map(([, key = '']) => key)
    .find((key) => Object.hasOwn(kinds, key));
  const noun = isCheck(form) ? 'Check' : 'Step';
  const pointing = isCondition(form)
    ? 'The steps under it run whenever this holds.'
    : `Or press ${isCheck(form) ? 'Assert' : 'Pick'}, and point at an element in the mirror.`;

  useEffect(() => {
    if (fault) frame.current?.scrollIntoView({ block: 'nearest' });
  }, [fault]);

  // What such a field holds is not in the text.
  const fieldFault = (): string | undefined =>
    frame.current?.querySelector<HTMLInputElement>(':is(input, textarea):invalid')
      ?.validationMessage;

  function draftOf(typed: string): Draft {
    const edit = (): ScenarioEdit => {
      const message = fieldFault();
      if (message) throw new Error(message);
      return editFor(form, typed);
    };
    return { form, text: typed, edit };
  }

  function type(typed: string): void {
    setText(typed);
    useDraft.setState({ draft: typed === written || !typed.trim() ? null : draftOf(typed) });
  }

  function choose(name: string): void {
    const hasFields = !isCheck(form) && fieldsOf(STEPS[name as Action]).length > 0;
    useDraft.setState({ draft: null, fault: null });
    flushSync(() => {
      setText(hasFields ? `${name}:` : `${name}: ${kinds[name]?.example}`);
      setEdition(edition + 1);
    });
    frame.current?.scrollIntoView({ block: 'nearest' });
  }

  async function apply(): Promise<void> {
    if (await applyDraft(draftOf(text)))
      selectPlace(isCondition(form) ? null : { list: form.list, index: form.index });
  }

  function applyOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing || event.key !== 'Enter' || event.shiftKey) return;
    event.preventDefault();
    event.currentTarget.form?.requestSubmit();
  }

  const common = Object.entries(COMMON).filter(([name]) => !isCheck(form) && name in kinds);
  return (
    <li ref={frame}>
      <form
        className="step-form"
        onKeyDown={(event) =>
          event.key === 'Escape' && !event.nativeEvent.isComposing && discardDraft()
        }
        onSubmit={(event) => {
          event.preventDefault();
          void apply();
        }}
        onChange={() => fieldFault() && !hasDraft() && useDraft.setState({ draft: draftOf(text) })}
      >
        {form.op === 'insert' && (
          <select
            aria-label={`Kind of ${noun.toLowerCase()}`}
            value={kind ?? ''}
            onChange={(event) => choose(event.target.value)}
          >
            <option value="" disabled>
              Choose what it {isCheck(form) ? 'checks' : 'does'}…
            </option>
            {common.map(([name, title]) => (
              <option key={name} value={name}>
                {title} ({name})
              </option>
            ))}
            <optgroup label={common.length > 0 ? 'Others' : 'Checks'}>
              {Object.keys(kinds)
                .filter((name) => !common.some(([one]) => one === name))
                .sort()
                .map((name) => (
                  <option key={name}>{name}</option>
                ))}
            </optgroup>
          </select>
        )}
        {kind && !isCheck(form) && (
          <StepFields key={edition} action={kind as Action} text={text} onChange={type} />
        )}
        <textarea
          ref={focusAtEnd}
          className="mono"
          aria-label={`${noun} as YAML`}
          placeholder={isCheck(form) ? 'exists: { label: Thank you }' : 'tap: { label: Save }'}
          spellCheck={false}
          value={text}
          onChange={(event) => {
            type(event.target.value);
            setEdition(edition + 1);
          }}
          onKeyDown={applyOnEnter}
        />
        <small>
          <Prose
            text={(kinds[kind ?? '']?.description ?? pointing).replace(
              / See \[.*|\]\(.*?\)|\[(?=[^\]]*\]\()/g,
              '',
            )}
          />
        </small>
        <FaultNote fault={fault} />
        <div className="row">
          <Button look="primary" type="submit" keys="Enter" label="Apply">
            Apply
          </Button>
          <Button look="outlined" keys="Esc" label="Cancel" onClick={discardDraft}>
            Cancel
          </Button>
        </div>
      </form>
    </li>
  );
}
