import { Plus, X } from 'lucide-react';
import { type ReactNode, useCallback } from 'react';
import { stepLines } from '../../core/language/scenario/editing/format.ts';
import { api } from '../host/host.ts';
import { useChecks } from '../inspector/checks.ts';
import { useInspector } from '../inspector/store.ts';
import { useAnswer } from '../state/calls.ts';
import { useStudio } from '../state/studio.ts';
import { addStep } from '../steps/actions.ts';
import { Button } from '../ui/Button.tsx';

export function Suggestions(): ReactNode {
  // The inspector reads the screen at a pace that the page can bear, and each reading asks anew.
  const reading = useInspector(({ tree, readings }) => tree && readings);
  const revision = useStudio((state) => state.flow?.revision);
  const { value } = useAnswer(
    useCallback(async () => {
      const asked = useStudio.getState().flow?.revision;
      return reading === null ? null : { asked, offers: await api.recorder.suggestions() };
    }, [reading]),
  );
  const isAwaiting = useChecks(({ awaited }) => awaited !== null);
  // Those for an earlier step may no longer hold.
  const offers = value && value.asked === revision ? value.offers : [];
  return (
    <div className="pane-bar tight suggestions" role="group" aria-label="Suggested assertions">
      {isAwaiting && (
        <Button
          look="outlined"
          icon={X}
          label="Cancel this check"
          onClick={() => useChecks.setState({ awaited: null })}
        >
          The check is added once the element is gone from its page
        </Button>
      )}
      <small>
        {offers.length > 0 ? 'Assert:' : 'What a step changes is offered here as an assertion.'}
      </small>
      {offers.map(({ title, step }, at) => (
        <Button
          key={at}
          look="outlined"
          icon={Plus}
          label={stepLines(step).join('\n')}
          onClick={() => addStep(step)}
        >
          {title}
        </Button>
      ))}
    </div>
  );
}
