import { draw } from '../art.js';
import { call } from '../client.js';
import { find, fromTemplate, showError } from '../dom.js';

/**
 * @param {import('../main.js').Actions} actions
 * @returns {import('../main.js').View}
 */
export function signInView({ go }) {
  const content = fromTemplate('sign-in');
  draw(find(content, '.still-life', HTMLElement), { vessel: 'pot', colour: '#d9a856' });

  const form = find(content, 'form', HTMLFormElement);
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    try {
      await call('POST', 'session', Object.fromEntries(new FormData(form)));
      await go('/shop');
    } catch (error) {
      showError(find(form, '.error', HTMLElement), error);
    }
  });
  return { title: 'Sign in', content };
}
