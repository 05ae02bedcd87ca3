import { Feature, Map, View } from 'ol';
import { Point } from 'ol/geom.js';
import { Draw, Select } from 'ol/interaction.js';
import VectorLayer from 'ol/layer/Vector.js';
import VectorSource from 'ol/source/Vector.js';
import 'ol/ol.css';

export function mount(root) {
  root.innerHTML =
    '<button>Draw an area</button><div style="height: 450px; background: #def"></div>';
  const state = {};
  const shops = { Harbour: [-200, 100], Market: [100, -50], Station: [240, 120] };
  const source = new VectorSource({
    features: Object.entries(shops).map(
      ([name, point]) => new Feature({ name, geometry: new Point(point) }),
    ),
  });
  // A unit is a pixel at first.
  const view = new View({ center: [0, 0], resolution: 1 });
  const style = { 'circle-radius': 10, 'circle-fill-color': 'crimson', 'stroke-color': 'navy' };
  const map = new Map({
    target: root.lastChild,
    view,
    layers: [new VectorLayer({ source, style })],
  });
  const select = new Select();
  select.on('select', ({ selected }) => (state.shop = selected[0]?.get('name')));
  map.addInteraction(select);
  const draw = new Draw({ source, type: 'Polygon' });
  draw.on('drawend', ({ feature }) => {
    state.area = feature.getGeometry().getCoordinates()[0].slice(0, -1);
  });
  root.firstChild.onclick = () => {
    map.removeInteraction(select);
    map.addInteraction(draw);
  };
  // The scale is a percentage, so that the tolerance of pixels cannot hide a zoom.
  return () => ({ ...state, center: view.getCenter(), scale: 100 / view.getResolution() });
}

const fromMiddle = (...by) => ({ css: '.ol-viewport', by });

export const interactions = {
  'pan and zoom in': {
    async script({ drag, click }) {
      // The map ignores the first move, so start slowly, as a hand does.
      await drag(fromMiddle(60, 80), fromMiddle(50, 76), fromMiddle(-90, 20));
      await click('.ol-zoom-in');
    },
    expected: { center: [148, -59], scale: 200 },
    tolerance: 5,
  },
  'select a feature': {
    script: ({ click }) => click(fromMiddle(100, 50)),
    expected: { shop: 'Market', center: [0, 0], scale: 100 },
  },
  'draw a polygon': {
    async script({ click }) {
      await click({ text: 'Draw an area' });
      await click(fromMiddle(-120, -80));
      await click(fromMiddle(140, -60));
      await click(fromMiddle(20, 130), { count: 2 });
    },
    expected: {
      area: [
        [-120, 80],
        [140, 60],
        [20, -130],
      ],
      center: [0, 0],
      scale: 100,
    },
    tolerance: 5,
  },
};
