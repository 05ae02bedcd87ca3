import type { ReactNode } from 'react';
import { linkTo } from '../../core/results/reports/viewer-data.ts';
import { Enlarged } from '../viewer/Enlarged.tsx';
import { MomentScreen } from '../viewer/MomentScreen.tsx';
import type { Side } from '../viewer/moments.ts';
import { anchorOf, index, type Loaded, loadScenario } from './data.ts';
import type { Place } from './ScenarioPage.tsx';

function picturesOf(scenario: Loaded): Place[] {
  return scenario.moments.flatMap((moments, attempt) =>
    moments.flatMap((moment, at) =>
      (['before', 'after'] as const)
        .filter((side) => moment[side])
        .map((enlarged) => ({ scenario, attempt, at, enlarged })),
    ),
  );
}

/** The next picture in that direction, in whichever scenario has one. */
async function neighbourOf(place: Place, direction: number): Promise<Place | undefined> {
  const pictures = picturesOf(place.scenario);
  const here = pictures.findIndex(
    (one) =>
      one.attempt === place.attempt && one.at === place.at && one.enlarged === place.enlarged,
  );
  let next = pictures[here + direction];
  for (let row = place.scenario.position + direction; !next && index.rows[row]; row += direction)
    next = (await loadScenario(row).then(picturesOf, () => [])).at(direction > 0 ? 0 : -1);
  return next;
}

/** A picture at full size. The arrows cross the whole run, and the page behind follows. */
export function Lightbox(props: {
  place: Place;
  side: Side;
  onMove: (place: Place) => void;
}): ReactNode {
  const { place, side, onMove } = props;
  const { run, position, attempts, moments } = place.scenario;
  const moment = moments[place.attempt]![place.at]!;
  const move = async (key: string): Promise<void> => {
    const direction = { ArrowLeft: -1, ArrowRight: 1 }[key];
    const next = direction && (await neighbourOf(place, direction));
    if (!next) return;
    onMove(next);
    location.replace(anchorOf(index.rows[next.scenario.position]!.sid));
  };
  return (
    <Enlarged
      label="Screenshot"
      bar={
        <>
          <p className="clip grow">{`${index.rows[position]?.title} · ${side}: ${moment.title}`}</p>
          <a href={linkTo(moment[side])}>Open the file</a>
        </>
      }
      onClose={() => onMove({ ...place, enlarged: undefined })}
      onKeyDown={({ key }) => void move(key)}
    >
      <MomentScreen
        run={run}
        scenario={attempts[place.attempt]!.record}
        moment={moment}
        side={side}
        touches={index.touches}
      />
    </Enlarged>
  );
}
