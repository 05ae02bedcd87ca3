import '@material/web/slider/slider.js';

export function mount(root) {
  root.innerHTML = `
    <p>Volume</p>
    <md-slider aria-label="Volume" labeled step="5" value="30" style="width: 500px"></md-slider>
    <p>Price</p>
    <md-slider range labeled ticks max="1000" step="50" value-start="200" value-end="800"
      aria-label-start="Lowest price" aria-label-end="Highest price" style="width: 500px"></md-slider>`;
  const [volume, price] = root.querySelectorAll('md-slider');
  return () => ({ volume: volume.value, price: [price.valueStart, price.valueEnd] });
}

// The track ends 20 px inside each end of the element.
const along = (nth, share) => ({ css: 'md-slider', nth, at: [(20 + 460 * share) / 500, 0.5] });

export const interactions = {
  'drag the handle': {
    script: ({ drag }) => drag(along(0, 0.3), along(0, 0.75)),
    expected: { volume: 75, price: [200, 800] },
  },
  'narrow a range from both ends': {
    async script({ drag }) {
      await drag(along(1, 0.2), along(1, 0.35));
      await drag(along(1, 0.8), along(1, 0.6));
    },
    expected: { volume: 30, price: [350, 600] },
  },
  'click the track, then step with keys': {
    async script({ click, press }) {
      await click(along(0, 0.6));
      await press('ArrowLeft', 'ArrowLeft');
    },
    expected: { volume: 50, price: [200, 800] },
  },
};
