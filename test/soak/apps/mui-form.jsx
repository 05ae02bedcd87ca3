// One form made of Material UI's controls as they come, with no test ids.
import * as Mui from '@mui/material';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const TEAS = ['Assam', 'Bancha', 'Darjeeling', 'Gyokuro', 'Sencha', 'Silver Needle'];

function App() {
  const [order, setOrder] = useState({ kind: '', teas: [], strength: 20, rating: 0, pack: 'tin' });
  const [tab, setTab] = useState(0);
  const [menu, setMenu] = useState(null);
  const [stage, setStage] = useState('editing');
  const set = (key) => (event, value) =>
    setOrder({
      ...order,
      [key]: key === 'name' || key === 'note' || key === 'kind' ? event.target.value : value,
    });

  return (
    <Mui.Stack spacing={2} sx={{ width: 520, margin: '16px auto' }}>
      <Mui.Tabs value={tab} onChange={(_event, value) => setTab(value)}>
        <Mui.Tab label="Tea" />
        <Mui.Tab label="Delivery" />
      </Mui.Tabs>
      {tab === 0 ? (
        <>
          <Mui.TextField label="Name" onChange={set('name')} />
          <Mui.TextField select label="Kind" value={order.kind} onChange={set('kind')}>
            <Mui.MenuItem value="black">Black</Mui.MenuItem>
            <Mui.MenuItem value="green">Green</Mui.MenuItem>
          </Mui.TextField>
          <Mui.Autocomplete
            multiple
            options={TEAS}
            value={order.teas}
            onChange={set('teas')}
            renderInput={(params) => <Mui.TextField {...params} label="Teas" />}
          />
          <Mui.Slider
            aria-label="Strength"
            step={20}
            value={order.strength}
            onChange={set('strength')}
          />
          <Mui.Rating value={order.rating} onChange={set('rating')} />
          <Mui.FormControlLabel label="Gift wrap" control={<Mui.Switch onChange={set('gift')} />} />
        </>
      ) : (
        <>
          <Mui.RadioGroup value={order.pack} onChange={set('pack')}>
            <Mui.FormControlLabel value="tin" label="Tin" control={<Mui.Radio />} />
            <Mui.FormControlLabel value="pouch" label="Pouch" control={<Mui.Radio />} />
          </Mui.RadioGroup>
          <Mui.Accordion>
            <Mui.AccordionSummary>More options</Mui.AccordionSummary>
            <Mui.AccordionDetails>
              <Mui.TextField multiline label="Note" onChange={set('note')} />
            </Mui.AccordionDetails>
          </Mui.Accordion>
          <Mui.Button onClick={(event) => setMenu(event.currentTarget)}>Actions</Mui.Button>
        </>
      )}
      <Mui.Menu
        anchorEl={menu}
        open={menu !== null}
        onClose={() => setMenu(null)}
        onClick={() => setMenu(null)}
      >
        <Mui.MenuItem onClick={() => setStage('confirming')}>Place order</Mui.MenuItem>
      </Mui.Menu>
      <Mui.Dialog open={stage === 'confirming'}>
        <Mui.DialogTitle>Place this order?</Mui.DialogTitle>
        <Mui.DialogActions>
          <Mui.Button onClick={() => setStage('placed')}>Confirm</Mui.Button>
        </Mui.DialogActions>
      </Mui.Dialog>
      <Mui.Snackbar open={stage === 'placed'} message={Object.values(order).flat().join(' ')} />
    </Mui.Stack>
  );
}

createRoot(document.getElementById('root')).render(<App />);
