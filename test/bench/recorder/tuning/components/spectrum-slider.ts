import '@spectrum-web-components/slider/sp-slider-handle.js';
import '@spectrum-web-components/slider/sync/sp-slider.js';
import '@spectrum-web-components/theme/scale-medium.js';
import '@spectrum-web-components/theme/sp-theme.js';
import '@spectrum-web-components/theme/theme-light.js';

export function mount(root) {
  root.innerHTML = `<sp-theme system="spectrum" color="light" scale="medium">
    <sp-slider id="price" label="Price" variant="range" min="0" max="500" step="25">
      <sp-slider-handle slot="handle" name="low" label="Lowest" value="50" max="next"></sp-slider-handle>
      <sp-slider-handle slot="handle" name="high" label="Highest" value="450" min="previous"></sp-slider-handle>
    </sp-slider>
    <sp-slider id="opacity" label="Opacity" editable min="0" max="100" step="1" value="80"></sp-slider>
  </sp-theme>`;
  const [low, high, opacity] = root.querySelectorAll('sp-slider-handle, #opacity');
  return () => ({ price: [low.value, high.value], opacity: opacity.value });
}

export const interactions = {
  'drag both ends of a range': {
    async script({ drag }) {
      await drag('.handle[name=low]', { css: '#controls', at: [0.3, 0.5] });
      await drag('.handle[name=high]', { css: '#controls', at: [0.65, 0.5] });
    },
    expected: { price: [150, 325], opacity: 80 },
  },
  'type a value, and nudge a handle with the keys': {
    async script({ click, type, press }) {
      await click('sp-number-field', { count: 3 });
      await type('35');
      await press('Enter', 'Shift+Tab', 'ArrowLeft', 'ArrowLeft');
    },
    expected: { price: [50, 400], opacity: 35 },
  },
};
