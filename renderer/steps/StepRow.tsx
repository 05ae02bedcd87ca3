import { Dices, Ellipsis, Pencil } from 'lucide-react';
import { memo, type ReactNode, useEffect, useRef, useState } from 'react';
import { duration } from '../../core/base/wording.ts';
import { stepLines } from '../../core/language/scenario/editing/format.ts';
import { literalOf } from '../../core/language/scenario/editing/refactor.ts';
import { type Step, stepSelectors } from '../../core/language/steps/step.ts';
import type { StepOutcome } from '../../core/services/studio/calls/state.ts';
import { CommandButton, CommandGroup } from '../commands/CommandButton.tsx';
import { runCommand } from '../commands/run-command.ts';
import { lightUp, selectMatch, useNamesHovered } from '../inspector/linking.ts';
import { StabilityBadge } from '../lab/StabilityBadge.tsx';
import { Button } from '../ui/Button.tsx';
import { Menu } from '../ui/Menu.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { selectStep } from './actions.ts';
import { useStepDrag } from './drag.ts';
import { Failure, type PlaybackFailure } from './Failure.tsx';
import { readableStep } from './readable.ts';
import { Words } from './Words.tsx';

interface Props {
  step: Step;
  index: number;
  line: number;
  outcome: StepOutcome | undefined;
  failure: PlaybackFailure | undefined;
  selected: boolean;
  /** The one row that Tab reaches. */
  isEntry: boolean;
  editable: boolean;
}

export const StepRow = memo(function StepRow(props: Props): ReactNode {
  const { step, index, line, outcome, failure, selected, isEntry, editable } = props;
  const selector = stepSelectors(step)[0]?.selector;
  const lit = useNamesHovered(selector);
  const { handle, target } = useStepDrag(index, editable);
  const [menuOpen, setMenuOpen] = useState(false);
  const row = useRef<HTMLButtonElement>(null);
  const running = outcome?.status === 'running';

  useEffect(() => {
    if (running || selected) row.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [running, selected]);

  return (
    <li className="step" data-status={outcome?.status} {...target}>
      <button
        ref={row}
        className="list-row"
        aria-current={selected}
        tabIndex={isEntry ? 0 : -1}
        data-row
        data-step-keys
        data-pane-entry={isEntry || undefined}
        data-lit={lit}
        onFocus={(event) =>
          event.target.matches(':focus-visible') && !selected && selectStep(index)
        }
        onClick={() => {
          selectStep(index);
          selectMatch(selector);
        }}
        onDoubleClick={() => runCommand('step.edit')}
        onContextMenu={(event) => {
          event.preventDefault();
          selectStep(index);
          setMenuOpen(editable);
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

        <Words {...readableStep(step)} />
        <StabilityBadge selectors={stepSelectors(step).map((site) => site.selector)} line={line} />
        {outcome?.seconds !== undefined && (
          <span className="figure">{duration(outcome.seconds)}</span>
        )}
      </button>
      {selected && (
        <div className="step-detail">
          <pre className="reason grow">{stepLines(step).join('\n')}</pre>
          {literalOf(step) !== undefined && !step.selectOption && (
            <CommandButton command="step.makeUnique" icon={Dices} />
          )}
          <CommandButton command="step.edit" icon={Pencil} />
          <Menu
            align="end"
            open={menuOpen}
            onOpenChange={setMenuOpen}
            returnFocus={() => row.current?.focus()}
            trigger={<Button icon={Ellipsis} label="Step actions" disabled={!editable} />}
          >
            <StepActions />
          </Menu>
        </div>
      )}
      {step.manual && !failure && (
        <p className="muted step-manual">
          <span className="badge warn">Needs you</span> {step.manual.bypass}
        </p>
      )}
      {failure && <Failure failure={failure} />}
    </li>
  );
});

function StepActions(): ReactNode {
  return (
    <>
      <CommandGroup commands={['run.toHere', 'run.fromHere', 'record.fromHere']} />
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
      <CommandGroup commands={['step.makeUnique', 'step.toColumn', 'step.extract']} />
      <CommandGroup commands={['step.remove']} />
    </>
  );
}
