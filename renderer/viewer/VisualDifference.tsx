import { Maximize2, ZoomIn } from 'lucide-react';
import { type CSSProperties, type ReactNode, useState } from 'react';
import type { AssertionRecord, VisualRecord } from '../../core/engine/evidence/manifest.ts';
import { Button } from '../ui/Button.tsx';
import { Choice } from '../ui/Choice.tsx';
import { Enlarged } from './Enlarged.tsx';
import { Figure, Picture } from './Figure.tsx';
import type { RunFiles } from './files.ts';

/** What accepts the change that a failed check saw. */
export type Approval = (check: AssertionRecord) => ReactNode;

const PICTURES = {
  baseline: { caption: 'Baseline', absence: 'There is no baseline yet.' },
  actual: { caption: 'This run' },
  diff: { caption: 'Difference' },
};
const OVERLAYS = { swipe: 'Swipe', onion: 'Onion', blend: 'Blend' };

type PictureName = keyof typeof PICTURES;
/** One picture, or this run's over the baseline. */
type Layers = PictureName | keyof typeof OVERLAYS;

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
  const [mode, setMode] = useState<Layers | 'beside'>('beside');
  const [enlarged, setEnlarged] = useState<Layers>();
  const [isFullSize, setFullSize] = useState(false);
  const [share, setShare] = useState('50');
  const diff = !ok && visual?.diff;
  const remarks = [
    visual?.engine,
    visual?.element_scoped && 'one element',
    visual?.masked_selectors?.length && `without ${visual.masked_selectors.join(', ')}`,
  ];
  const names: PictureName[] = diff ? ['baseline', 'actual', 'diff'] : ['baseline', 'actual'];
  const comparisons = { ...OVERLAYS, ...(diff && { diff: 'Diff' }) };

  const heading = (shown: typeof mode): ReactNode => (
    <>
      <b className="clip">{visual?.baseline_name ?? golden?.golden_name}</b>
      {visual && <span className={`badge ${ok ? 'good' : 'bad'}`}>{shareThatDiffers(visual)}</span>}
      <small className="clip grow">{remarks.filter(Boolean).join(' · ')}</small>
      {(shown === 'swipe' || shown === 'onion') && (
        <input
          type="range"
          aria-label="From baseline to this run"
          value={share}
          onChange={({ target }) => setShare(target.value)}
        />
      )}
    </>
  );
  const layers = (shown: Layers, onClick?: () => void): ReactNode => (
    <div
      className="layers"
      data-mode={shown}
      data-full-size={!onClick && isFullSize}
      style={{ '--share': `${share}%` } as CSSProperties}
    >
      {names
        .filter((name) => (shown in OVERLAYS ? name !== 'diff' : name === shown))
        .map((name, at) => (
          // By its place, so that a picture gives way to the next with no gap and no scroll.
          <Picture
            key={at}
            run={run}
            picture={visual?.[name]}
            onClick={onClick}
            {...PICTURES[name]}
          />
        ))}
    </div>
  );

  return (
    <section className="difference">
      <div className="pane-bar">
        {heading(mode)}
        {visual?.baseline && (
          <Choice
            label="Comparison"
            value={mode}
            options={{ beside: 'Side by side', ...comparisons }}
            onChange={setMode}
          />
        )}
        {visual && (
          <Button
            icon={Maximize2}
            label="Enlarge"
            onClick={() => setEnlarged(mode === 'beside' ? names.at(-1) : mode)}
          />
        )}
        {!ok && approval(check)}
      </div>
      {!visual ? (
        <pre className="scroll reason moment-notes">{reason}</pre>
      ) : mode === 'beside' ? (
        <div className="figures">
          {names.map((name) => (
            <Figure
              key={name}
              run={run}
              picture={visual[name]}
              onClick={() => setEnlarged(name)}
              {...PICTURES[name]}
            />
          ))}
        </div>
      ) : (
        <div className="stage">{layers(mode, () => setEnlarged(mode))}</div>
      )}
      {enlarged && (
        <Enlarged
          label="Visual difference"
          bar={
            <>
              {heading(enlarged)}
              {visual?.baseline && (
                <Choice
                  label="Comparison"
                  value={enlarged}
                  options={{ baseline: 'Baseline', actual: 'This run', ...comparisons }}
                  onChange={setEnlarged}
                />
              )}
              <Button
                icon={ZoomIn}
                aria-pressed={isFullSize}
                onClick={() => setFullSize(!isFullSize)}
              >
                100%
              </Button>
            </>
          }
          onClose={() => setEnlarged(undefined)}
        >
          {layers(enlarged)}
        </Enlarged>
      )}
    </section>
  );
}
