import { Waypoints } from 'lucide-react';
import { type ReactNode, useCallback, useState } from 'react';
import { CARD, layOut } from '../../core/language/element/map-layout.ts';
import { counted } from '../../core/base/wording.ts';
import { stepTitle } from '../../core/language/steps/step.ts';
import type { ScreenMap } from '../../core/features/ai/studio/calls.ts';
import { api } from '../host/host.ts';
import { Replaying } from '../lab/Replaying.tsx';
import { useAddressOf } from '../viewer/files.ts';
import { act, useHistory } from '../state/calls.ts';
import { isBusy, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Empty } from '../ui/Empty.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import './ai.css';

type Screen = ScreenMap['screens'][number];

const askMap = (): Promise<ScreenMap | null> => api.ai.map();
const crawl = (continues: boolean) => () => act(() => api.ai.crawl({ continues }));
const openFlow = (end: { screen: string } | { crash: number }) => () =>
  act(() => api.ai.flowFromMap(end).then(() => useView.setState({ page: 'flow' })));

/** The screens from the start to this one. The first edge into a screen is the one that found it. */
function wayTo(id: string, map: ScreenMap): string[] {
  const from = id !== map.screens[0]?.id && map.edges.find(({ to }) => to === id)?.from;
  return from ? [...wayTo(from, map), id] : [id];
}

export function MapPage(): ReactNode {
  const { value: map, fault } = useHistory(askMap);
  const busy = useStudio(isBusy);
  const [chosen, setChosen] = useState<string>();
  const screen = map?.screens.find(({ id }) => id === chosen);
  return (
    <section className="pane" aria-label="Map" data-pane>
      <div className="pane-bar">
        <h2>Map</h2>
        <div className="row grow">
          {busy ? (
            <Replaying />
          ) : (
            map && (
              <small>
                {counted(map.screens.length, 'screen')}, {counted(map.tried, 'move')} tried
              </small>
            )
          )}
        </div>
        {map?.screens.some(({ untried }) => untried.length > 0) && (
          <Button look="outlined" disabled={busy} onClick={crawl(true)}>
            Go on
          </Button>
        )}
        {(map ?? fault) && (
          <Button look="outlined" disabled={busy} onClick={crawl(false)}>
            Crawl again
          </Button>
        )}
      </div>
      {map === undefined && <Awaited fault={fault} />}
      {map === null && (
        <Empty
          icon={Waypoints}
          title="The app has no map yet"
          hint="A crawl presses every control that it finds, with no model. Use an app whose data may change, and list what it must leave alone in crawl.avoid."
        >
          <Button look="primary" disabled={busy} onClick={crawl(false)}>
            Crawl the app
          </Button>
        </Empty>
      )}
      {map && (
        <div className="app-map">
          <Graph map={map} way={screen ? wayTo(screen.id, map) : []} onChoose={setChosen} />
          <aside className="scroll" aria-label="Path">
            {screen ? (
              <>
                <h3>{screen.name}</h3>
                <ol className="step-titles">
                  {screen.steps.map((step, at) => (
                    <li key={at}>{stepTitle(step)}</li>
                  ))}
                </ol>
                <Button look="primary" disabled={busy} onClick={openFlow({ screen: screen.id })}>
                  Make it a flow
                </Button>
              </>
            ) : (
              <p className="muted">Choose a screen to see the way there, and to make it a flow.</p>
            )}
            {map.crashes.map(({ move, cause }, crash) => (
              <FaultNote key={crash} fault={{ message: `A crash at ${move}: ${cause}` }}>
                <Button look="outlined" disabled={busy} onClick={openFlow({ crash })}>
                  Open the repro
                </Button>
              </FaultNote>
            ))}
          </aside>
        </div>
      )}
    </section>
  );
}

function Graph({
  map,
  way,
  onChoose,
}: {
  map: ScreenMap;
  way: string[];
  onChoose: (id: string) => void;
}): ReactNode {
  const { size, places, arrows } = layOut(map.screens, map.edges);
  return (
    <div className="graph">
      <svg {...size} aria-hidden>
        {arrows.map(({ path, title, isForward, from, to }, at) => (
          <path
            key={at}
            d={path}
            data-forward={isForward}
            data-on-way={way.includes(from) && way[way.indexOf(from) + 1] === to}
          >
            <title>{title}</title>
          </path>
        ))}
      </svg>
      {map.screens.map((screen) => (
        <button
          key={screen.id}
          style={{ ...CARD, left: places.get(screen.id)?.x, top: places.get(screen.id)?.y }}
          title={screen.url ?? undefined}
          aria-pressed={way.at(-1) === screen.id}
          data-on-way={way.includes(screen.id)}
          onClick={() => onChoose(screen.id)}
        >
          <Thumbnail screen={screen} />
          <span className="row">
            <span className="clip grow">{screen.name}</span>
            {map.crashes.some((crash) => crash.screen === screen.id) && (
              <span className="badge bad">Crash</span>
            )}
          </span>
        </button>
      ))}
    </div>
  );
}

function Thumbnail({ screen: { id } }: { screen: Screen }): ReactNode {
  const { value: address } = useAddressOf(
    useCallback(() => api.ai.mapPicture({ screen: id }), [id]),
  );
  return address ? <img src={address} alt="" /> : <span />;
}
