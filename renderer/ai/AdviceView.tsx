import { Sparkles } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import type { Advice } from '../../core/features/ai/studio/calls.ts';
import type { AttemptName } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAnswer, useAttempt } from '../state/calls.ts';
import { openDialog } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Diff } from '../ui/Diff.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import './ai.css';
import { NoModel } from './GoalDialog.tsx';
import { useModelSettings } from './model-settings.ts';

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
  const settings = useModelSettings();
  // A refusal is of the settings with which the model was asked.
  const [askedWith, setAskedWith] = useState(settings);
  const [asking, setAsking] = useState<AbortController>();
  useEffect(() => () => asking?.abort(), [asking]);
  const [fresh, setFresh] = useState<Advice>();
  const attempt = useAttempt();
  const advice = fresh ?? stored;
  const start = (call: () => Promise<unknown>): void => {
    setAskedWith(settings);
    attempt.start(call);
  };
  const explain = async (): Promise<void> => {
    const controller = new AbortController();
    setAsking(controller);
    try {
      setFresh(await api.ai.explain({ uuid, sid }, { signal: controller.signal }));
    } catch (error) {
      if (!controller.signal.aborted) throw error;
    } finally {
      setAsking(undefined);
    }
  };
  const ask = asking ? (
    <div className="row" role="status">
      <StatusIcon status="running" />
      Waiting for the model
      <Button look="outlined" autoFocus onClick={() => asking.abort()}>
        Cancel
      </Button>
    </div>
  ) : (
    <Button
      look={advice ? 'outlined' : 'primary'}
      icon={Sparkles}
      disabled={attempt.pending || !settings}
      onClick={() => start(explain)}
    >
      {advice ? 'Ask again' : 'Ask the model'}
    </Button>
  );
  const fault = askedWith === settings ? attempt.fault : null;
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
                onClick={() => start(() => api.ai.applyFix({ uuid, sid }))}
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
      {settings?.fault && (fault ?? !advice) ? (
        <NoModel fault={settings.fault} onSettings={() => openDialog('model')} />
      ) : (
        <FaultNote fault={fault} />
      )}
    </section>
  );
}
