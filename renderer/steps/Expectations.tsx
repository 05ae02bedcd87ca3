import type { ReactNode } from 'react';
import type { Scenario } from '../../core/language/scenario/scenario.ts';
import { assertionSelectors } from '../../core/language/steps/assertion.ts';
import type { PlaybackView } from '../../core/services/studio/calls/state.ts';
import { lightUp } from '../inspector/linking.ts';
import { StabilityBadge } from '../lab/StabilityBadge.tsx';
import { useStudio } from '../state/studio.ts';
import { showLine } from '../state/view.ts';
import { type Status, StatusIcon } from '../ui/StatusIcon.tsx';
import { readableAssertion } from './readable.ts';
import { Words } from './Words.tsx';

function statusAt(line: number, playback: PlaybackView | null): Status | undefined {
  if (playback?.failure?.index === null && playback.failure.line === line) return 'failed';
  return playback?.status === 'passed' && playback.purpose !== 'partial' ? 'passed' : undefined;
}

export function Expectations({ scenario }: { scenario: Scenario }): ReactNode {
  const playback = useStudio((state) => state.playback);
  if (scenario.expect.length === 0) return null;
  return (
    <>
      <h3 className="eyebrow">Expected at the end</h3>
      <ul aria-label="Expected at the end">
        {scenario.expect.map(({ value, at }, position) => {
          const status = statusAt(at.line, playback);
          return (
            <li key={position} className="step" data-status={status}>
              <button
                className="list-row"
                onClick={() => showLine(at.line)}
                onMouseEnter={() => lightUp(assertionSelectors(value)[0]?.selector)}
                onMouseLeave={() => lightUp(undefined)}
              >
                <StatusIcon status={status ?? 'not run'} />
                <Words {...readableAssertion(value)} />
                <StabilityBadge
                  selectors={assertionSelectors(value).map((site) => site.selector)}
                  line={at.line}
                />
              </button>
            </li>
          );
        })}
      </ul>
    </>
  );
}
