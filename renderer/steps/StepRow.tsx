import { Dices, Ellipsis, FileSymlink, Pencil } from 'lucide-react';
import { type ComponentType, memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import { pairLines, stepLines } from '../../core/language/scenario/editing/format.ts';
import { isOwnSteps } from '../../core/language/scenario/editing/edit.ts';
import { mayBecomeUnique } from '../../core/language/scenario/editing/mentions.ts';
import type { LocatedStep } from '../../core/language/scenario/scenario.ts';
import type { Path } from '../../core/language/steps/schema/fields.ts';
import { openStep, type Step, stepSelectors } from '../../core/language/steps/step.ts';
import type { StepOutcome } from '../../core/services/studio/calls/state.ts';
import { CommandButton, CommandGroup } from '../commands/CommandButton.tsx';
import { runCommand } from '../commands/run-command.ts';
import { lightUp, selectMatch, useNamesHovered } from '../inspector/linking.ts';
import { StabilityBadge } from '../lab/StabilityBadge.tsx';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { selectPlace } from './actions.ts';
import { afterDraft } from './draft.ts';
import { useStepDrag } from './drag.ts';
import { Failure, type PlaybackFailure } from './Failure.tsx';
import { readableAssertion, readableStep } from './readable.ts';
import { Words } from './Words.tsx';

const MOVES = [
  ['setup', 'step.toSetup'],
  ['steps', 'step.toSteps'],
  ['cleanup', 'step.toCleanup'],
] as const;

interface Props {
  entry: LocatedStep;
  list: Path;
  index: number;
  /** Draws the lists that the step holds. */
  inside: ComponentType<{ entry: LocatedStep; path: Path }>;
  outcome: StepOutcome | undefined;
  failure?: PlaybackFailure;
  selected: boolean;
  /** The one row that Tab reaches. */
  isEntry: boolean;
  editable: boolean;
}

export const StepRow = memo(function StepRow(props: Props): ReactNode {
  const {
    entry,
    list,
    index,
    outcome,
    failure,
    selected,
    isEntry,
    editable,
    inside: Inside,
  } = props;
  const {
    value: step,
    at: { line },
  } = entry;
  const check = list[0] === 'expect' ? step.assert?.[0] : undefined;
  const select = (): void => selectPlace({ list, index });
  const selector = stepSelectors(step)[0]?.selector;
  const lit = useNamesHovered(selector);
  const { handle, target } = useStepDrag({ list, index }, editable);
  const [menuOpen, setMenuOpen] = useState(false);
  const row = useRef<HTMLButtonElement>(null);
  const holdsSteps = entry.nested !== undefined;
  const running = outcome?.status === 'running';

  useEffect(() => {
    if (running || selected)
      (holdsSteps ? row.current : row.current?.parentElement)?.scrollIntoView({ block: 'nearest' });
  }, [running, selected, holdsSteps]);

  return (
    <li className="step" data-status={outcome?.status} {...target}>
      <button
        ref={row}
        className="list-row"
        aria-current={selected}
        tabIndex={isEntry ? 0 : -1}
        data-row
        data-step-keys
        data-pane-entry={(isEntry && isOwnSteps(list)) || undefined}
        data-lit={lit}
        onFocus={(event) => event.target.matches(':focus-visible') && !selected && select()}
        onClick={() => {
          select();
          selectMatch(selector);
        }}
        onDoubleClick={() => runCommand('step.edit')}
        onContextMenu={(event) => {
          event.preventDefault();
          select();
          afterDraft(() => setMenuOpen(editable));
        }}
        onMouseEnter={() => lightUp(selector)}
        onMouseLeave={() => lightUp(undefined)}
        {...handle}
      >
        {outcome ? (
          <StatusIcon status={outcome.status} />
        ) : (
          <span className="figure number">{index + 1}</span>
        )}

        {'target' in step && (
          <span className="badge" title="Who does this step">
            {String(step.target)}
          </span>
        )}
        <Words {...(check ? readableAssertion(check) : readableStep(step))} />
        <StabilityBadge selectors={stepSelectors(step).map((site) => site.selector)} line={line} />
        {outcome?.seconds !== undefined && (
          <span className="figure">{duration(outcome.seconds)}</span>
        )}
      </button>
      {selected && (
        <div className="step-detail">
          <pre className="reason grow">
            {(check ? pairLines(check) : stepLines(withoutInner(step))).join('\n')}
          </pre>
          {step.use && <CommandButton command="step.openComponent" icon={FileSymlink} />}
          {mayBecomeUnique(step) && <CommandButton command="step.makeUnique" icon={Dices} />}
          <CommandButton command="step.edit" icon={Pencil} />
          <Menu
            align="end"
            open={menuOpen}
            onOpenChange={setMenuOpen}
            returnFocus={() => row.current?.focus()}
            trigger={<Button icon={Ellipsis} label="Step actions" disabled={!editable} />}
          >
            <StepActions list={list} />
          </Menu>
        </div>
      )}
      {step.manual && !failure && (
        <p className="muted step-manual">
          <span className="badge warn">Needs you</span> {step.manual.bypass}
        </p>
      )}
      <Inside entry={entry} path={[...list, index]} />
      {failure && <Failure failure={failure} />}
    </li>
  );
});

/** The steps inside it have rows of their own. */
function withoutInner(step: Step): Step {
  const {
    action,
    args,
    definition: { nested },
  } = openStep(step);
  if (!nested) return step;
  const own = Object.entries(args as object).filter(([key]) => !nested.includes(key));
  return { ...step, [action]: Object.fromEntries(own) };
}

function StepActions({ list }: { list: Path }): ReactNode {
  const moves = MOVES.filter(([section]) => section !== list[0] || list.length > 3);
  return (
    <>
      {isOwnSteps(list) && (
        <CommandGroup commands={['run.toHere', 'run.fromHere', 'record.fromHere']} />
      )}
      <CommandGroup
        commands={[
          'step.edit',
          'step.repick',
          'step.add',
          'step.duplicate',
          'step.moveUp',
          'step.moveDown',
        ]}
      />
      {list[0] !== 'expect' && <CommandGroup commands={moves.map(([, command]) => command)} />}
      <CommandGroup commands={['step.makeUnique', 'step.toColumn', 'step.extract']} />
      <CommandGroup commands={['step.remove']} />
    </>
  );
}
