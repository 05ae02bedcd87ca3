import {
  Autocomplete,
  Button,
  Drawer,
  FormControlLabel,
  Rating,
  Slider,
  Stack,
  Switch,
  TextField,
} from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  const state = {};
  const note = (key) => (_, value) => (state[key] = value);
  function Page() {
    const [open, setOpen] = useState(false);
    const close = (_, reason) => setOpen(!(state.closedBy = reason));
    return (
      <Stack spacing={3} sx={{ width: 500 }}>
        <Slider aria-label="Volume" defaultValue={30} step={5} onChange={note('volume')} />
        <FormControlLabel control={<Switch onChange={note('alerts')} />} label="Alerts" />
        <Rating name="stars" sx={{ alignSelf: 'start' }} onChange={note('stars')} />
        <Autocomplete
          multiple
          options={['Assam', 'Sencha', 'Ceylon', 'Oolong']}
          onChange={note('teas')}
          renderInput={(given) => <TextField {...given} label="Teas" />}
        />
        <Button onClick={() => setOpen(true)}>Filters</Button>
        <Drawer open={open} onClose={close}>
          <p style={{ width: 240 }}>No filters yet</p>
        </Drawer>
      </Stack>
    );
  }
  createRoot(root).render(<Page />);
  return () => state;
}

const rail = (share) => ({ css: '.MuiSlider-rail', at: [share, 0.5] });

export const interactions = {
  'click the rail': { script: ({ click }) => click(rail(0.8)), expected: { volume: 80 } },
  'drag the thumb': {
    script: ({ drag }) => drag('.MuiSlider-thumb', rail(0.65)),
    expected: { volume: 65 },
  },
  'turn a switch on': {
    script: ({ click }) => click('.MuiSwitch-thumb'),
    expected: { alerts: true },
  },
  rate: {
    script: ({ click }) => click({ css: '.MuiRating-root', at: [0.7, 0.5] }),
    expected: { stars: 4 },
  },
  'complete two values': {
    async script({ click, type, press }) {
      await click('.MuiAutocomplete-input');
      await type('sen');
      await click({ css: 'li', text: 'Sencha' });
      await type('oo');
      await press('ArrowDown', 'Enter');
    },
    expected: { teas: ['Sencha', 'Oolong'] },
  },
  'close a drawer by its backdrop': {
    async script({ click }) {
      await click({ text: 'Filters' });
      await click({ css: '.MuiBackdrop-root', at: [0.8, 0.7] });
    },
    expected: { closedBy: 'backdropClick' },
  },
};
