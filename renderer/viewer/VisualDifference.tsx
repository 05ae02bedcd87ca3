import { type CSSProperties, type ReactNode, useState } from 'react';
import type { AssertionRecord, VisualRecord } from '../../core/engine/evidence/manifest.ts';
import { Choice } from '../ui/Choice.tsx';
import { Figure, Picture } from './Figure.tsx';
import type { RunFiles } from './files.ts';

/** What accepts the change that a failed check saw. */
export type Approval = (check: AssertionRecord) => ReactNode;

const MODES = { beside: 'Side by side', swipe: 'Swipe', onion: 'Onion', blend: 'Blend' };

function shareThatDiffers({ missing, diff_pct: percent }: VisualRecord): string {
  if (missing) return 'No baseline';
  if (typeof percent !== 'number') return 'Not compared';
  return `${percent > 0 && percent < 0.01 ? '< 0.01' : Number(percent.toFixed(2))}% differs`;
}

/** A visual or golden check against what it expected. */
export function VisualDifference(props: {
  run: RunFiles;
  check: AssertionRecord;
  approval: Approval;
}): ReactNode {
  const { run, check, approval } = props;
  const { ok, visual, golden, reason } = check;
  const [mode, setMode] = useState<keyof typeof MODES | 'diff'>('beside');
  const [share, setShare] = useState('50');
  const diff = !ok && visual?.diff;
  const remarks = [
    visual?.engine,
    visual?.element_scoped && 'one element',
    visual?.masked_selectors?.length && `without ${visual.masked_selectors.join(', ')}`,
  ];
  const pictures = [
    { caption: 'Baseline', picture: visual?.baseline, absence: 'There is no baseline yet.' },
    { caption: 'This run', picture: visual?.actual },
    ...(diff ? [{ caption: 'Difference', picture: diff }] : []),
  ];
  const layers = mode === 'diff' ? pictures.slice(2) : pictures.slice(0, 2);
  return (
    <section className="difference">
      <div className="pane-bar">
        <b className="clip">{visual?.baseline_name ?? golden?.golden_name}</b>
        {visual && (
          <span className={`badge ${ok ? 'good' : 'bad'}`}>{shareThatDiffers(visual)}</span>
        )}
        <small className="clip grow">{remarks.filter(Boolean).join(' · ')}</small>
        {(mode === 'swipe' || mode === 'onion') && (
          <input
            type="range"
            aria-label="From baseline to this run"
            value={share}
            onChange={({ target }) => setShare(target.value)}
          />
        )}
        {visual?.baseline && (
          <Choice
            label="Comparison"
            value={mode}
            options={{ ...MODES, ...(diff && { diff: 'Diff' }) }}
            onChange={setMode}
          />
        )}
        {!ok && approval(check)}
      </div>
      {!visual ? (
        <pre className="scroll reason moment-notes">{reason}</pre>
      ) : mode === 'beside' ? (
        <div className="figures">
          {pictures.map((one) => (
            <Figure key={one.caption} run={run} {...one} />
          ))}
        </div>
      ) : (
        <div className="stage">
          <div
            className="layers"
            data-mode={mode}
            style={{ '--share': `${share}%` } as CSSProperties}
          >
            {layers.map((one) => (
              <Picture key={one.caption} run={run} {...one} />
            ))}
          </div>
        </div>
      )}
    </section>
  );
}
