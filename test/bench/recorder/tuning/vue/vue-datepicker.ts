import { VueDatePicker } from '@vuepic/vue-datepicker';
import '@vuepic/vue-datepicker/dist/main.css';
import { createApp, h, reactive } from 'vue';

export function mount(root) {
  const dates = reactive({ meeting: new Date(2024, 4, 14, 9, 30), trip: null });
  const picker = (key, props) =>
    h(VueDatePicker, {
      ...props,
      style: 'width: 360px; margin: 12px 0',
      modelValue: dates[key],
      'onUpdate:modelValue': (value) => (dates[key] = value),
    });
  const render = () => [
    picker('meeting', { placeholder: 'Meeting' }),
    picker('trip', { placeholder: 'Trip', range: true, startDate: new Date(2024, 6, 1) }),
  ];
  createApp({ render }).mount(root);
  const dayOf = (date) => date.toLocaleDateString('sv');
  return () => ({
    meeting: dates.meeting.toLocaleString('sv'),
    trip: dates.trip?.map(dayOf) ?? null,
  });
}

const day = (text) => ({ css: '.dp--cell-inner:not(.dp--cell-offset)', text });
const cell = (text) => ({ css: '.dp--overlay-col', text });

export const interactions = {
  'pick a year, a month and a day': {
    async script({ click }) {
      await click('.dp--input');
      await click({ css: 'button', text: '2024' });
      await click(cell('2026'));
      await click({ css: 'button', text: 'May' });
      await click(cell('Oct'));
      await click(day('21'));
      await click('.dp--action-select');
    },
    expected: { meeting: '2026-10-21 09:30:00', trip: null },
  },
  'pick a range over two months': {
    async script({ click }) {
      await click('[placeholder=Trip]');
      await click(day('24'));
      await click('[aria-label="Next month"]');
      await click(day('6'));
      await click('.dp--action-select');
    },
    expected: { meeting: '2024-05-14 09:30:00', trip: ['2024-07-24', '2024-08-06'] },
  },
  'change the time': {
    async script({ click }) {
      await click('.dp--input');
      await click('[aria-label="Open time picker"]');
      await click('[aria-label="Increment hours"]');
      await click('[aria-label="Increment hours"]');
      await click({ css: '.dp--time-display', text: '30' });
      await click(cell('45'));
      await click('.dp--action-select');
    },
    expected: { meeting: '2024-05-14 11:45:00', trip: null },
  },
};
