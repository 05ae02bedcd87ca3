import { ListChecks, Play, RotateCcw, Square, TriangleAlert } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { unsavedFiles } from '../../core/services/studio/calls/state.ts';
import { MOST_WORKERS, type SuiteOutline } from '../../core/services/studio/calls/suite.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { api } from '../host/host.ts';
import { type Answer, useAnswer } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { SelectField } from '../ui/Field.tsx';
import { runSuite, useChoice } from './actions.ts';
import { Progress } from './Progress.tsx';
import './suite.css';

/** Read again whenever the files may have changed: here, or in an editor beside this window. */
function useOutline(): Answer<SuiteOutline> {
  const change = useStudio(({ flow, project, suite }) =>
    [flow?.dirty, project?.flows, suite?.startedAt].join(),
  );
  const [focusedAt, setFocusedAt] = useState(0);
  useEffect(() => {
    const note = ({ timeStamp }: Event): void => setFocusedAt(timeStamp);
    window.addEventListener('focus', note);
    return () => window.removeEventListener('focus', note);
  }, []);
  // eslint-disable-next-line react-hooks/exhaustive-deps -- They are the reasons to ask again.
  return useAnswer(useCallback(() => api.suite.outline(), [change, focusedAt]));
}

export function SuitePage(): ReactNode {
  const suite = useStudio((state) => state.suite);
  const busy = useStudio(isBusy);
  const unsaved = useStudio(useShallow(unsavedFiles));
  const isDirty = useStudio((state) => !!state.flow?.dirty);
  const { tag: chosen, workers } = useChoice();
  const { value: outline, fault } = useOutline();
  const tag = outline?.tags.find(({ name }) => name === chosen)?.name;
  const isUnderWay = suite?.status === 'starting' || suite?.status === 'running';

  return (
    <section className="pane suite" aria-label="Suite" data-pane>
      <div className="pane-bar">
        <SelectField
          label="Scenarios"
          value={tag ?? ''}
          disabled={busy}
          onChange={({ target }) => useChoice.setState({ tag: target.value })}
        >
          <option value="">All{outline && ` (${outline.scenarios})`}</option>
          {outline?.tags.map(({ name, scenarios }) => (
            <option key={name} value={name}>
              Tag: {name} ({scenarios})
            </option>
          ))}
        </SelectField>
        <SelectField
          label="Workers"
          value={workers ?? 1}
          disabled={busy}
          onChange={({ target }) => useChoice.setState({ workers: Number(target.value) })}
        >
          {Array.from({ length: MOST_WORKERS }, (_, at) => (
            <option key={at}>{at + 1}</option>
          ))}
        </SelectField>
        <Button
          look="primary"
          icon={Play}
          autoFocus
          disabled={busy}
          onClick={() => runSuite({ tag })}
        >
          {tag === undefined ? 'Run the suite' : 'Run the tag'}
        </Button>
        <CommandButton command="suite.again" look="outlined" icon={RotateCcw} titled />
        {isUnderWay && (
          <CommandButton command="run.stop" look="outlined" icon={Square}>
            Stop the suite
          </CommandButton>
        )}
      </div>
      {unsaved.length > 0 && !isUnderWay && (
        <p className="row unsaved-note" role="note">
          <TriangleAlert />
          <span>
            The suite runs the saved files, without the unsaved edits of{' '}
            <code>{unsaved.join(', ')}</code>
          </span>
          {isDirty && (
            <CommandButton command="flow.save" className="link">
              Save the open flow
            </CommandButton>
          )}
        </p>
      )}
      {fault && !isUnderWay && fault.message !== suite?.fault?.message && (
        <div className="inset">
          <FaultNote fault={fault} />
        </div>
      )}
      {suite ? (
        <Progress suite={suite} />
      ) : (
        <Empty
          icon={ListChecks}
          title="Run the whole suite, or a tag"
          hint="The saved scenarios run as they do with `reins run`, and the run joins the history. The app in the mirror is closed first."
        />
      )}
    </section>
  );
}
