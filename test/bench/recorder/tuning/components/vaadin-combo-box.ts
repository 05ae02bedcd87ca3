import '@vaadin/multi-select-combo-box';

export function mount(root) {
  const names = new Intl.DisplayNames('en', { type: 'region' });
  const codes =
    'AR AU AT BE BR BG CA CL CN CO HR DK EG EE FI FR DE GR HU IS IN ID IE IT JP KE LV MX MA NL NZ NO PE PL PT RO SG ES SE CH TH UA UY VN';
  const box = Object.assign(document.createElement('vaadin-multi-select-combo-box'), {
    label: 'Countries',
    items: codes.split(' ').map((code) => names.of(code)),
    selectedItems: ['Chile', 'Peru'],
  });
  box.style.width = '480px';
  root.append(box);
  return () => box.selectedItems;
}

const option = (text) => ({ css: 'vaadin-multi-select-combo-box-item', text });

export const interactions = {
  'filter and pick with keys': {
    async script({ click, type, sees, press }) {
      await click('input');
      await type('swi');
      await sees(option('Switzerland'));
      await press('ArrowDown', 'Enter', 'Tab');
    },
    expected: ['Chile', 'Peru', 'Switzerland'],
  },
  'pick one, scroll and pick another': {
    async script({ click, wheel, press }) {
      await click('[part~=toggle-button]');
      await click(option('Belgium'));
      await wheel('vaadin-multi-select-combo-box-scroller', 200, { until: option('Norway') });
      await click(option('Norway'));
      await press('Escape');
    },
    expected: ['Chile', 'Peru', 'Belgium', 'Norway'],
  },
  'remove a chip': {
    script: ({ click }) => click({ css: '[part~=remove-button]', nth: 1 }),
    expected: ['Chile'],
  },
};
