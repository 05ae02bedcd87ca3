import { useVirtualizer } from '@tanstack/react-virtual';
import { Circle, ListChecks, MousePointerClick, Plus } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { isOwnSteps } from '../../core/language/scenario/editing/edit.ts';
import type { LocatedStep, Scenario } from '../../core/language/scenario/scenario.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isEditable } from '../commands/handler.ts';
import { parsedFlow } from '../flow/parsed.ts';
import { useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Empty } from '../ui/Empty.tsx';
import { walkRows } from '../ui/list-keys.ts';
import { selectStep } from './actions.ts';
import { Failure } from './Failure.tsx';
import { Branches, rowsOf } from './InnerSteps.tsx';
import { OWN_STEPS } from './places.ts';
import { AddSection, Closing, Opening } from './Sections.tsx';
import { RecorderMark } from './RecorderMark.tsx';
import { StepForm } from './StepForm.tsx';
import { StepRow } from './StepRow.tsx';
import './steps.css';

const ROW_HEIGHT = 26;
/** Enough to make up for the rows that are taller than the rest. */
const ROWS_BEYOND_VIEW = 40;

export function StepList(): ReactNode {
  const { scenario, component, errors } = useStudio(parsedFlow);
  const steps = (scenario ?? component)?.steps;

  if (errors.length > 0 || !steps) {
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
  return <Steps scenario={scenario} steps={steps} params={component?.params} />;
}

function NoSteps(): ReactNode {
  const recording = useStudio((state) => state.recording !== null);
  return recording ? (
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
}

interface Props {
  /** A component's file has none, and has `params`. */
  scenario: Scenario | undefined;
  params: string[] | undefined;
  steps: LocatedStep[];
}

function Steps({ scenario, params, steps }: Props): ReactNode {
  const playback = useStudio((state) => state.playback);
  const recordingAt = useStudio(({ recording }) => (recording?.into ? undefined : recording?.next));
  const editable = useStudio(isEditable);
  const selected = useView((view) => view.selectedStep);
  const place = useView((view) => view.selectedPlace);
  const anyForm = useView((view) => (editable ? view.stepForm : null));
  const form = anyForm && isOwnSteps(anyForm.list) ? anyForm : null;
  const revision = useStudio((state) => state.flow?.revision);
  const heights = useMemo(() => steps.map((step) => rowsOf(step) * ROW_HEIGHT), [steps]);
  const isEmpty = steps.length === 0 && !anyForm && scenario !== undefined;
  const failure = playback?.failure;
  const entry = selected !== null && selected < steps.length ? selected : 0;

  const scroller = useRef<HTMLDivElement>(null);
  // eslint-disable-next-line react-hooks/incompatible-library -- This build has no React Compiler.
  const virtualizer = useVirtualizer({
    count: steps.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => heights[index] ?? ROW_HEIGHT,
    overscan: ROWS_BEYOND_VIEW,
  });
  useEffect(() => virtualizer.measure(), [virtualizer, heights]);
  const inView = virtualizer.getVirtualItems();
  const running = steps.findIndex((_, index) => playback?.steps[index]?.status === 'running');
  // These scroll themselves into view, or are reached by a key.
  const kept = [0, steps.length - 1, entry, running, recordingAt, form?.index, failure?.index];
  const drawn = [...new Set([...inView.map(({ index }) => index), ...kept])]
    .filter((index): index is number => typeof index === 'number' && index in steps)
    .sort((a, b) => a - b);

  // Rows are keyed by position, so after a move or a deletion the focus must follow the selection.
  useEffect(() => {
    const row = scroller.current?.querySelector<HTMLElement>('[aria-current=true]');
    const focused = document.activeElement;
    if (!anyForm && (focused === document.body || focused?.matches('[data-step-keys]')))
      row?.focus();
  }, [place, revision, anyForm]);

  const between = (index: number): ReactNode => (
    <>
      {recordingAt === index && <RecorderMark key={index} />}
      {form?.op === 'insert' && form.index === index && <StepForm {...form} />}
    </>
  );

  return (
    <div ref={scroller} className="scroll steps" onKeyDown={(event) => walkRows(event)?.click()}>
      {scenario && <Opening scenario={scenario} />}
      {params && (
        <p className="muted component-note">
          A component. It runs within the flows that use it, once it is saved.
          {params.length > 0 && ` Its params: ${params.join(', ')}.`}
        </p>
      )}
      {isEmpty && <NoSteps />}
      <ol aria-label="Steps" hidden={isEmpty}>
        {drawn.map((index, at) => {
          const leftOut = heights
            .slice((drawn[at - 1] ?? -1) + 1, index)
            .reduce((sum, height) => sum + height, 0);
          return (
            <Fragment key={index}>
              {leftOut > 0 && <li aria-hidden style={{ height: leftOut }} />}
              {between(index)}
              {form?.op === 'replace' && form.index === index ? (
                <StepForm {...form} />
              ) : (
                <StepRow
                  entry={steps[index] as LocatedStep}
                  list={OWN_STEPS}
                  index={index}
                  inside={Branches}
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
      {editable && !form && !isEmpty && (
        <CommandButton
          command="step.add"
          titled
          className="add-step"
          icon={Plus}
          onPointerDown={() => selectStep(null)}
        />
      )}
      {scenario && <Closing scenario={scenario} />}
      {failure?.index === null && <Failure failure={failure} />}
      {scenario && editable && <AddSection scenario={scenario} />}
    </div>
  );
}
