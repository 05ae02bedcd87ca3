import { describe } from 'vitest';
import { FakeBackend } from '../../core/drivers/fake/fake-backend.ts';
import { ENGINES, useWeb } from '../fixtures/web.ts';
import { conformance, nodesOf } from './conformance.ts';

function webApp(web, widgets) {
  const render = ({
    role,
    id,
    label = '',
    value = '',
    options,
    children,
    shows,
    hides,
    ...state
  }) => {
    const flags = ['checked', 'disabled', 'hidden'].filter((flag) => state[flag]).join(' ');
    const style = state.overlay ? 'position: fixed; inset: 0; width: 100%; height: 100%' : '';
    const common = `${id ? `id="${id}" data-testid="${id}"` : ''} ${flags} style="${style}"`;
    const onclick = [
      `log.textContent += ' ${label}'`,
      shows && `setTimeout(() => (${shows}.hidden = false), 100)`,
      hides && `${hides}.hidden = true`,
    ];
    return {
      button: `<button ${common} onclick="${onclick.filter(Boolean).join(';')}">${label}</button>`,
      textbox: `<input ${common} type="${state.secure ? 'password' : 'text'}" aria-label="${label}" value="${value}">`,
      checkbox: `<input ${common} type="checkbox" aria-label="${label}">`,
      combobox: `<select ${common} aria-label="${label}">${options?.map((o) => `<option>${o}`).join('')}</select>`,
      heading: `<h2 ${common}>${label}</h2>`,
      listitem: `<li ${common}>${children?.map(render).join('')}</li>`,
    }[role];
  };
  const style = '<style>body > :not([hidden]) { display: block; min-height: 40px }</style>';
  return web.serve(
    `${style}<h1 id="log" data-testid="log">Tapped:</h1>${widgets.map(render).join('')}`,
  );
}

describe('the fake driver', () =>
  conformance((widgets) => new FakeBackend(() => nodesOf(widgets))));
describe.each(ENGINES)('the web driver on %s', (engine) => {
  const web = useWeb(engine);
  conformance((widgets) => webApp(web, widgets));
});
