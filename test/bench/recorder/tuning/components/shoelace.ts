import '@shoelace-style/shoelace/dist/components/option/option.js';
import '@shoelace-style/shoelace/dist/components/rating/rating.js';
import '@shoelace-style/shoelace/dist/components/select/select.js';
import '@shoelace-style/shoelace/dist/components/split-panel/split-panel.js';
import '@shoelace-style/shoelace/dist/components/switch/switch.js';
import '@shoelace-style/shoelace/dist/themes/light.css';

export function mount(root) {
  root.innerHTML = `
    <sl-select label="Size">
      <sl-option value="s">Small</sl-option>
      <sl-option value="m">Medium</sl-option>
      <sl-option value="l">Large</sl-option>
    </sl-select>
    <p><sl-switch>Gift wrap</sl-switch></p>
    <p><sl-rating label="Rating"></sl-rating></p>
    <sl-split-panel style="height: 200px"><div slot="start">Start</div><div slot="end">End</div></sl-split-panel>`;
  const get = (name) => root.querySelector(`sl-${name}`);
  return () => ({
    size: get('select').value,
    wrap: get('switch').checked,
    stars: get('rating').value,
    percent: Math.round(get('split-panel').position),
  });
}

const untouched = { size: '', wrap: false, stars: 0, percent: 50 };

export const interactions = {
  'select, and switch': {
    async script({ click }) {
      await click('[part~=combobox]');
      await click({ css: 'sl-option', text: 'Large' });
      await click('sl-switch');
    },
    expected: { ...untouched, size: 'l', wrap: true },
  },
  rate: {
    script: ({ click }) => click({ css: 'sl-rating', at: [0.9, 0.5] }),
    expected: { ...untouched, stars: 5 },
  },
  'drag a divider': {
    script: ({ drag }) => drag('[part=divider]', { css: 'sl-split-panel', at: [0.25, 0.5] }),
    expected: { ...untouched, percent: 25 },
  },
};
