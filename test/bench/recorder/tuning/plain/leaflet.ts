import L from 'leaflet';
import 'leaflet/dist/leaflet.css';
import iconUrl from 'leaflet/dist/images/marker-icon.png';

/** Places are in the map's pixels at zoom 13, from where its centre began. */
export function mount(root) {
  root.style.height = '400px';
  const home = L.latLng(51.505, -0.09);
  const map = L.map(root).setView(home, 13);
  const icon = L.icon({ iconUrl, iconSize: [25, 41], iconAnchor: [12, 41] });
  const marker = L.marker(home, { icon, draggable: true }).addTo(map);
  const pixelsOf = (place) => map.project(place, 13).subtract(map.project(home, 13)).round();
  const clicks = [];
  map.on('click', ({ latlng }) => clicks.push(pixelsOf(latlng)));
  return () => ({
    centre: pixelsOf(map.getCenter()),
    zoom: `${map.getZoom()}`,
    marker: pixelsOf(marker.getLatLng()),
    clicks,
  });
}

const map = (...by) => ({ css: '.leaflet-container', by });
const untouched = { centre: { x: 0, y: 0 }, zoom: '13', marker: { x: 0, y: 0 }, clicks: [] };

export const interactions = {
  'click a place': {
    script: ({ click }) => click(map(200, -100)),
    expected: { ...untouched, clicks: [{ x: 200, y: -100 }] },
    tolerance: 3,
  },
  pan: {
    script: ({ drag }) => drag(map(-200, 100), map(-50, 20)),
    expected: { ...untouched, centre: { x: -150, y: 80 } },
    tolerance: 3,
  },
  'zoom with the wheel': {
    script: ({ wheel }) => wheel(map(200, 100), -60),
    expected: { ...untouched, centre: { x: 100, y: 50 }, zoom: '14' },
    tolerance: 3,
  },
  'drag a marker': {
    script: ({ drag }) =>
      drag('.leaflet-marker-icon', { css: '.leaflet-marker-icon', by: [120, 70] }),
    expected: { ...untouched, marker: { x: 120, y: 70 } },
    tolerance: 3,
  },
};
