import { Plus, SquareDashedMousePointer, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { kindOf } from '../../core/language/element/describe.ts';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import type { ElementDetails } from '../../core/features/record/studio/inspection.ts';
import { CommandButton } from '../commands/CommandButton.tsx';
import { isRecording, useStudio } from '../state/studio.ts';
import { Button } from '../ui/Button.tsx';
import { CopyButton } from '../ui/CopyButton.tsx';
import { Empty } from '../ui/Empty.tsx';
import { Menu } from '../ui/Menu.tsx';
import { Grade } from './Grade.tsx';
import { Offers } from './Offers.tsx';
import { Properties } from './Properties.tsx';
import { select, useInspector } from './store.ts';
import { UseSelector } from './UseSelector.tsx';

const SELECTORS_SHOWN = 3;

export function Details({ action }: { action?: ReactNode }): ReactNode {
  const isPast = useInspector((state) => state.past !== null);
  const selected = useInspector((state) => state.selected);
  const details = useInspector((state) => state.details);
  const recording = useStudio(isRecording);

  if (!selected) {
    const how = recording
      ? 'Hold Alt and click in the mirror'
      : `Pick one in the ${isPast ? 'picture' : 'mirror'} or the tree`;
    return (
      <Empty
        icon={SquareDashedMousePointer}
        title="No element selected"
        hint={`${how} to see its selectors and properties.`}
      >
        {!isPast && <CommandButton command="inspect.pick" titled look="outlined" showKeys />}
      </Empty>
    );
  }
  return (
    <section className="scroll details" aria-label="Selected element" tabIndex={0}>
      <header className="row">
        <h2 className="clip grow">
          <span className="kind">{kindOf(selected)}</span> {selected.label}
        </h2>
        {!isPast && (
          <Menu
            align="end"
            trigger={
              <Button look="outlined" icon={Plus} disabled={!details?.offers.length}>
                Add step
              </Button>
            }
          >
            <Offers offers={details?.offers ?? []} />
          </Menu>
        )}
        <Button icon={X} label="Clear the selection" onClick={() => select(null)} />
      </header>
      {action}
      {details === null && <p className="muted">It is no longer on the screen.</p>}
      {details && <Selectors key={selected.ref} details={details} />}
      {details !== undefined && <Properties element={selected} tap={details?.tap ?? null} />}
    </section>
  );
}

function Selectors({
  details: { selectors, suggestedId },
}: {
  details: ElementDetails;
}): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const shown = showsAll ? selectors : selectors.slice(0, SELECTORS_SHOWN);
  return (
    <>
      {' '}
      <div className="row selectors-title">
        <h3 className="eyebrow grow">Selectors</h3>
        {selectors.length > SELECTORS_SHOWN && (
          <button className="link" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? 'Show the best' : `Show all ${selectors.length}`}
          </button>
        )}
      </div>
      {selectors.length === 0 && <p className="muted">No selector finds this element alone.</p>}
      <ol className="selectors" aria-label="Selectors">
        {shown.map(({ selector, grade, reason }, at) => (
          <li key={at}>
            <code>{inlineYaml(selector)}</code>
            <CopyButton text={inlineYaml(selector)} label="Copy as YAML" />
            <small>
              <Grade grade={grade} /> 1 match · {reason}
            </small>
            <UseSelector selector={selector} />
          </li>
        ))}
      </ol>
      {suggestedId && (
        <div className="suggested-id">
          <small className="grow">
            For a stable selector, give it the id <code>{suggestedId}</code>
          </small>
          <CopyButton text={suggestedId} label="Copy the id" />
        </div>
      )}
    </>
  );
}
