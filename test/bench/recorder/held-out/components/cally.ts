import 'cally';

export function mount(root) {
  root.innerHTML = `<calendar-range value="2024-05-06/2024-05-08" months="2" locale="en-GB">
    <div style="display: flex; gap: 2em">
      <calendar-month></calendar-month><calendar-month offset="1"></calendar-month>
    </div>
  </calendar-range>`;
  return () => root.firstElementChild.value;
}

const day = (label) => `button[aria-label="${label}"]`;

export const interactions = {
  'pick a range from its end': {
    async script({ click, hover }) {
      await click(day('12 June'));
      await hover(day('28 May'));
      await click(day('22 May'));
    },
    expected: '2024-05-22/2024-06-12',
  },
  'page on and pick a week': {
    async script({ click }) {
      await click('button[part~=next]');
      await click(day('12 August'));
      await click(day('18 August'));
    },
    expected: '2024-08-12/2024-08-18',
  },
};
