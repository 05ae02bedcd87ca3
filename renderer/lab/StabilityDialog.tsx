import { ShieldCheck } from 'lucide-react';
import type { ReactNode } from 'react';
import { create } from 'zustand';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { closeDialog, openDialog, useView } from '../state/view.ts';
import { Button } from '../ui/Button.tsx';
import { Modal } from '../ui/Modal.tsx';
import { useLastCheck } from './last-check.ts';
import { Matrix } from './Matrix.tsx';

const VARIATIONS = {
  fresh: ['Fresh sessions', 'Exposes generated ids and random order'],
  viewport: ['Another screen size', 'Exposes responsive twins and positions'],
  locale: ['Another locale and date', 'Exposes translated or dated text. It only advises'],
  slow: ['A slow CPU and network', 'Exposes races'],
  browser: [
    'Another browser',
    'Firefox, which must be installed, or Chromium if the flow is for Firefox',
  ],
  writes: [
    'Failing writes',
    'Answers each write with an error, to see whether the flow notices. It only advises',
  ],
};

type Variation = keyof typeof VARIATIONS;

const ALL = Object.keys(VARIATIONS) as Variation[];
/** It outlasts the dialog, which closes while the check runs. */
const useVary = create<{ vary: Variation[] }>(() => ({
  vary: ALL.filter((name) => name !== 'browser'),
}));

function start(vary: Variation[]): void {
  closeDialog();
  useView.setState({ page: 'flow' });
  act(async () => {
    const check = await api.lab.check({ vary });
    if (!check) return;
    useLastCheck.setState({ check: { ...check, isStale: false } });
    if (!useView.getState().dialog) openDialog('stability');
  });
}

export function StabilityDialog(): ReactNode {
  const check = useLastCheck((state) => state.check);
  const { vary } = useVary();
  return (
    <Modal
      wide="very"
      title="Stability"
      description="A check replays the flow under varied conditions, tries each selector, and sees whether the flow notices a write that fails. What the flow changes on the server, it changes each time."
    >
      {check && <Matrix check={check} />}
      <div className="dialog-actions variations" role="group" aria-label="Conditions">
        {ALL.map((name) => (
          <label key={name} className="row" title={VARIATIONS[name][1]}>
            <input
              type="checkbox"
              checked={vary.includes(name)}
              onChange={({ target }) =>
                useVary.setState({
                  vary: ALL.filter((one) => (one === name ? target.checked : vary.includes(one))),
                })
              }
            />
            {VARIATIONS[name][0]}
          </label>
        ))}
        <Button
          look={check ? 'outlined' : 'primary'}
          icon={ShieldCheck}
          autoFocus
          onClick={() => start(vary)}
        >
          {check ? 'Check again' : 'Start the check'}
        </Button>
      </div>
    </Modal>
  );
}
