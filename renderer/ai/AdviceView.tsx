import { Sparkles } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import type { Advice } from '../../core/features/ai/studio/calls.ts';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAnswer, useAttempt } from '../state/calls.ts';
import { Button } from '../ui/Button.tsx';
import { Diff } from '../ui/Diff.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import './ai.css';
import { askSettings, NoModel } from './GoalDialog.tsx';

const BLAMES = {
  test: 'It blames the test',
  app: 'It blames the app',
  environment: 'It blames the environment',
  unknown: 'It cannot tell what is to blame',
};

export function AdviceView({ uuid, sid }: AttemptName): ReactNode {
  const { value: stored, outdated } = useAnswer(
    useCallback(() => api.ai.advice({ uuid, sid }), [uuid, sid]),
  );
  const { value: settings } = useAnswer(askSettings);
  const [fresh, setFresh] = useState<Advice>();
  const attempt = useAttempt();
  const advice = fresh ?? stored;
  const ask = (
    <Button
      look={advice ? 'outlined' : 'primary'}
      icon={Sparkles}
      disabled={attempt.pending}
      onClick={() => attempt.start(() => api.ai.explain({ uuid, sid }).then(setFresh))}
    >
      {attempt.pending ? 'Waiting…' : advice ? 'Ask again' : 'Ask the model'}
    </Button>
  );
  if (outdated) return null;
  return (
    <section className="advice scroll" aria-label="Explanation" data-pane>
      {advice ? (
        <>
          <h3>{BLAMES[advice.blame]}</h3>
          <p className="reason">{advice.explanation}</p>
          {advice.evidence.length > 0 && <small>It cites {advice.evidence.join(', ')}</small>}
          {advice.fix && <Diff text={advice.fix.diff} />}
          {advice.fix?.weakens && (
            <span className="badge warn">This changes what a check accepts</span>
          )}
          <div className="row">
            {fresh?.fix && (
              <Button
                look="primary"
                disabled={attempt.pending}
                onClick={() => attempt.start(() => api.ai.applyFix({ uuid, sid }))}
              >
                Apply the fix
              </Button>
            )}
            {ask}
            <small>A model's advice. It is no part of the verdict.</small>
          </div>
        </>
      ) : (
        <Empty
          icon={Sparkles}
          title="Have a model explain this failure"
          hint="It is sent the steps, the last screen and the failed requests, with secrets masked."
        >
          {ask}
        </Empty>
      )}
      {attempt.fault ? (
        <FaultNote fault={attempt.fault} />
      ) : (
        !advice && <NoModel fault={settings?.fault} />
      )}
    </section>
  );
}
