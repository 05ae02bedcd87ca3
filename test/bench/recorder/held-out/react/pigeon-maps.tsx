import { Map, Marker, ZoomControl } from 'pigeon-maps';
import { createRoot } from 'react-dom/client';

const TILE = `data:image/svg+xml,${encodeURIComponent('<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256"><rect width="256" height="256" fill="#cde" stroke="#888"/></svg>')}`;
const PORTS = { west: [5, -10], east: [-5, 12] };

export function mount(root) {
  const state = { center: [0, 0], zoom: 4, port: null };
  createRoot(root).render(
    <Map
      height={400}
      provider={() => TILE}
      defaultCenter={state.center}
      defaultZoom={state.zoom}
      onBoundsChanged={({ center, zoom }) => Object.assign(state, { center, zoom })}
    >
      <ZoomControl />
      {Object.entries(PORTS).map(([port, anchor]) => (
        <Marker key={port} width={50} anchor={anchor} onClick={() => (state.port = port)} />
      ))}
    </Map>,
  );
  return () => state;
}

export const interactions = {
  'pan the map': {
    script: ({ drag }) =>
      drag(
        { css: '.pigeon-tiles-box', by: [60, -100] },
        { css: '.pigeon-tiles-box', by: [-140, 50] },
      ),
    expected: { center: [13.1, 17.6], zoom: 4, port: null },
    tolerance: 0.5,
  },
  'zoom in and click a marker': {
    async script({ click }) {
      await click('.pigeon-zoom-in');
      await click({ css: '.pigeon-click-block svg', nth: 1, at: [0.5, 0.4] });
    },
    expected: { center: [0, 0], zoom: 5, port: 'east' },
    tolerance: 0.5,
  },
};
