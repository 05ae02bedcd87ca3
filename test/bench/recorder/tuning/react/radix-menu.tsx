import * as Menu from '@radix-ui/react-dropdown-menu';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  const chosen = [];
  const style = { width: 180, background: 'white', border: '1px solid', lineHeight: '32px' };
  const item = (name) => <Menu.Item onSelect={() => chosen.push(name)}>{name}</Menu.Item>;
  createRoot(root).render(
    <Menu.Root>
      <Menu.Trigger>Actions</Menu.Trigger>
      <Menu.Portal>
        <Menu.Content style={style}>
          {item('Rename')}
          <Menu.Sub>
            <Menu.SubTrigger>Share</Menu.SubTrigger>
            <Menu.Portal>
              <Menu.SubContent style={style}>
                {item('Link')}
                {item('Mail')}
              </Menu.SubContent>
            </Menu.Portal>
          </Menu.Sub>
          {item('Delete')}
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>,
  );
  return () => chosen;
}

export const interactions = {
  'hover into a submenu': {
    async script({ click, hover }) {
      await click({ text: 'Actions' });
      await hover({ text: 'Share' });
      await hover({ text: 'Link' });
      await click({ text: 'Mail' });
    },
    expected: ['Mail'],
  },
  'choose by typing ahead': {
    async script({ click, sees, type, press }) {
      await click({ text: 'Actions' });
      await sees({ text: 'Delete' });
      await type('de');
      await press('Enter');
    },
    expected: ['Delete'],
  },
};
