import { useVirtualizer } from '@tanstack/react-virtual';
import { Circle, ListChecks, MousePointerClick, Plus } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import type { LocatedStep, Scenario } from '../../core/language/scenario/scenario.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { hasSoundFlow } from '../commands/handler.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Empty } from '../ui/Empty.tsx';
import { walkRows } from '../ui/list-keys.ts';
import { selectStep } from './actions.ts';
import { Expectations } from './Expectations.tsx';
import { Failure } from './Failure.tsx';
import { Opening } from './Opening.tsx';
import { StepForm } from './StepForm.tsx';
import { StepRow } from './StepRow.tsx';
import './steps.css';

const ROW_HEIGHT = 26;
/** Enough to make up for the rows that are taller than the rest. */
const ROWS_BEYOND_VIEW = 40;

export function StepList(): ReactNode {
  const { scenario, errors } = useStudio(parsedFlow);
  const recording = useStudio((state) => state.recording !== null);
  const adding = useView((view) => view.stepForm !== null);

  if (errors.length > 0 || !scenario) {
    return (
      <Empty
        icon={ListChecks}
        title="The steps cannot be read"
        hint="Mend the YAML, and they will be listed here."
      >
        <CommandButton command="view.yaml" titled look="outlined" showKeys />
      </Empty>
    );
  }
  if (scenario.steps.length + scenario.expect.length > 0 || adding)
    return <Steps scenario={scenario} />;
  const empty = recording ? (
    <Empty
      icon={MousePointerClick}
      title="Use the app"
      hint="Click and type in the mirror. Each step appears here as you go."
    />
  ) : (
    <Empty icon={ListChecks} title="No steps yet" hint="Record them, or write one yourself.">
      <CommandButton command="record.toggle" look="outlined" icon={Circle} showKeys>
        Record
      </CommandButton>
      <CommandButton command="step.add" titled look="outlined" />
    </Empty>
  );
  return (
    <>
      <Opening scenario={scenario} />
      {empty}
    </>
  );
}

function Steps({ scenario }: { scenario: Scenario }): ReactNode {
  const playback = useStudio((state) => state.playback);
  const recordingAt = useStudio((state) => state.recording?.next);
  const editable = useStudio(hasSoundFlow);
  const selected = useView((view) => view.selectedStep);
  const form = useView((view) => (editable ? view.stepForm : null));
  const list = useRef<HTMLOListElement>(null);
  const { steps } = scenario;
  const failure = playback?.failure;
  const entry = selected !== null && selected < steps.length ? selected : 0;

  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- This build has no React Compiler.
  const inView = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: ROWS_BEYOND_VIEW,
  }).getVirtualItems();
  const running = steps.findIndex((_, index) => playback?.steps[index]?.status === 'running');
  // These scroll themselves into view, or are reached by a key.
  const kept = [0, steps.length - 1, entry, running, recordingAt, form?.index, failure?.index];
  const drawn = [...new Set([...inView.map(({ index }) => index), ...kept])]
    .filter((index): index is number => typeof index === 'number' && index in steps)
    .sort((a, b) => a - b);

  // Rows are keyed by position, so after a move or a deletion the focus must follow the selection.
  useEffect(() => {
    const row = list.current?.querySelector<HTMLElement>('[aria-current=true]');
    const focused = document.activeElement;
    if (!form && (focused === document.body || focused?.matches('[data-step-keys]'))) row?.focus();
  }, [selected, steps, form]);

  const between = (index: number): ReactNode => (
    <>
      {recordingAt === index && <RecorderMark key={index} />}
      {form?.op === 'insert' && form.index === index && <StepForm {...form} />}
    </>
  );

  return (
    <div ref={scroller} className="scroll steps">
      <Opening scenario={scenario} />
      <ol ref={list} aria-label="Steps" onKeyDown={(event) => walkRows(event)?.click()}>
        {drawn.map((index, place) => {
          const { value: step, at } = steps[index] as LocatedStep;
          const leftOut = index - (drawn[place - 1] ?? -1) - 1;
          return (
            <Fragment key={index}>
              {leftOut > 0 && <li aria-hidden style={{ height: leftOut * ROW_HEIGHT }} />}
              {between(index)}
              {form?.op === 'replace' && form.index === index ? (
                <StepForm {...form} step={step} />
              ) : (
                <StepRow
                  step={step}
                  index={index}
                  line={at.line}
                  outcome={playback?.steps[index]}
                  selected={index === selected}
                  isEntry={index === entry}
                  editable={editable}
                  failure={failure?.index === index ? failure : undefined}
                />
              )}
            </Fragment>
          );
        })}
        {between(steps.length)}
      </ol>
      {editable && !form && (
        <CommandButton
          command="step.add"
          titled
          className="add-step"
          icon={Plus}
          onPointerDown={() => selectStep(null)}
        />
      )}
      <Expectations scenario={scenario} />
      {failure?.index === null && <Failure failure={failure} />}
    </div>
  );
}

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: 'nearest' });
}

function RecorderMark(): ReactNode {
  return (
    <li className="row recorder-mark" ref={reveal}>
      The next step goes here
    </li>
  );
}
