import VectorMap from 'jsvectormap';
import 'jsvectormap/dist/jsvectormap.css';
import 'jsvectormap/dist/maps/world.js';

export function mount(root) {
  root.innerHTML = '<div id="map" style="height: 460px"></div>';
  const state = { regions: [], markers: [], zoom: 1 };
  const markers = [
    { name: 'Cairo', coords: [30, 31.2] },
    { name: 'Lisbon', coords: [38.7, -9.1] },
  ];
  let firstScale;
  const map = new VectorMap({
    selector: '#map',
    map: 'world',
    markers,
    regionsSelectable: true,
    markersSelectable: true,
    onRegionSelected: (_code, _isSelected, codes) => (state.regions = [...codes].sort()),
    onMarkerSelected: (_index, _isSelected, indexes) =>
      (state.markers = indexes.map((index) => markers[index].name)),
    onLoaded: ({ scale }) => (firstScale = scale),
  });
  return () => ({ ...state, zoom: Math.round((10 * map.scale) / firstScale) / 10 });
}

const region = (code, at) => ({ css: `[data-code=${code}]`, at });

export const interactions = {
  'select two countries': {
    async script({ click }) {
      await click(region('BR', [0.6, 0.4]));
      await click(region('AU', [0.5, 0.4]));
    },
    expected: { regions: ['AU', 'BR'], markers: [], zoom: 1 },
  },
  'zoom, pan and pick a marker': {
    async script({ click, drag }) {
      await click('.jvm-zoomin');
      await drag({ css: '#map', at: [0.4, 0.8] }, { css: '#map', at: [0.55, 0.9] });
      await click('.jvm-marker[data-index="1"]');
    },
    expected: { regions: [], markers: ['Lisbon'], zoom: 1.5 },
  },
};
