// The lists beside the scenario's own steps, and those inside a step.
import { Plus } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { listOf } from '../../core/language/scenario/editing/edit.ts';
import type { LocatedStep } from '../../core/language/scenario/scenario.ts';
import type { Path } from '../../core/language/steps/schema/fields.ts';
import { openStep } from '../../core/language/steps/step.ts';
import type { PlaybackView, StepOutcome } from '../../core/services/studio/calls/state.ts';
import { isEditable } from '../commands/handler.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { openStepForm } from './actions.ts';
import { isSameList, stepsIn } from './places.ts';
import { RecorderMark } from './RecorderMark.tsx';
import { StepForm } from './StepForm.tsx';
import { StepRow } from './StepRow.tsx';

/** A run gives no outcome for these rows, other than the line at which it failed. */
function outcomeOf(
  list: Path,
  { at, lastLine }: LocatedStep,
  playback: PlaybackView | null,
): StepOutcome | undefined {
  const { failure, status } = playback ?? {};
  if (
    failure &&
    failure.line >= at.line &&
    failure.line <= lastLine &&
    (failure.index === null) === (list[0] !== 'steps')
  )
    return { status: 'failed' };
  return list[0] === 'expect' && status === 'passed' ? { status: 'passed' } : undefined;
}

export function InnerSteps({
  list,
  steps,
  label,
}: {
  list: Path;
  steps: LocatedStep[];
  label: string;
}): ReactNode {
  const playback = useStudio((state) => state.playback);
  const editable = useStudio(isEditable);
  const selected = useView(({ selectedPlace: place }) =>
    isSameList(place?.list, list) ? place?.index : undefined,
  );
  const form = useView(({ stepForm }) =>
    editable && isSameList(stepForm?.list, list) ? stepForm : null,
  );
  const isRecorded = useStudio((state) => {
    const { into } = state.recording ?? {};
    return into && isSameList(listOf(into, parsedFlow(state).scenario?.cleanup), list);
  });
  const formAt = (op: string, index: number): ReactNode =>
    form?.op === op && form.index === index && <StepForm {...form} />;
  if (steps.length === 0 && !form) return null;
  return (
    <ol aria-label={label}>
      {steps.map((step, index) => (
        <Fragment key={index}>
          {formAt('insert', index)}
          {formAt('replace', index) || (
            <StepRow
              entry={step}
              list={list}
              index={index}
              outcome={outcomeOf(list, step, playback)}
              selected={index === selected}
              isEntry={index === (selected ?? 0)}
              editable={editable}
              inside={Branches}
            />
          )}
        </Fragment>
      ))}
      {formAt('insert', steps.length)}
      {isRecorded && <RecorderMark key={steps.length} />}
    </ol>
  );
}

export function AddButton({ list, label }: { list: Path; label: string }): ReactNode {
  const editable = useStudio(isEditable);
  const add = (): void => openStepForm({ op: 'insert', list, index: stepsIn(list).length });
  return <Button icon={Plus} label={label} disabled={!editable} onClick={add} />;
}

/** The lists inside the step at that path, also those that it does not have yet. */
export function Branches({ entry, path }: { entry: LocatedStep; path: Path }): ReactNode {
  const { action, definition } = openStep(entry.value);
  return definition.nested?.map((key) => {
    const list = [...path, action, key];
    const name = key === 'steps' ? `the ${action}` : key;
    return (
      <div key={key} className="branch">
        <div className="row branch-title">
          <small className="grow">{key}</small>
          <AddButton list={list} label={`Add a step to ${name}`} />
        </div>
        <InnerSteps list={list} steps={entry.nested?.[key] ?? []} label={`Steps of ${name}`} />
      </div>
    );
  });
}

/** How many rows the step takes, with all inside it. */
export function rowsOf({ value, nested }: LocatedStep): number {
  const inner = Object.values(nested ?? {}).flat();
  return inner.reduce(
    (sum, one) => sum + rowsOf(one),
    1 + (openStep(value).definition.nested?.length ?? 0),
  );
}
