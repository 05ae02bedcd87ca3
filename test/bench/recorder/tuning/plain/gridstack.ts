import { GridStack } from 'gridstack';
import 'gridstack/dist/gridstack.min.css';

export function mount(root) {
  root.innerHTML = `<style>.grid-stack-item-content { background: #cde; padding: 8px }</style>
    <div class="grid-stack"></div>`;
  const grid = GridStack.init({ cellHeight: 80, minRow: 5 });
  grid.load(
    ['Revenue', 'Orders', 'Returns'].map((id, index) => ({
      id,
      content: id,
      x: 4 * index,
      y: 0,
      w: 4,
      h: 2,
    })),
  );
  return () =>
    Object.fromEntries(grid.engine.nodes.map(({ id, x, y, w, h }) => [id, [x, y, w, h]]));
}

const tile = (id) => `[gs-id=${id}]`;

export const interactions = {
  'move a tile under another': {
    script: ({ drag }) =>
      drag(
        tile('Returns'),
        { css: tile('Returns'), by: [0, 180] },
        { css: tile('Revenue'), by: [0, 180] },
      ),
    expected: { Revenue: [0, 0, 4, 2], Orders: [4, 0, 4, 2], Returns: [0, 2, 4, 2] },
  },
  'resize a tile by the corner that a hover shows': {
    async script({ hover, drag }) {
      const corner = `${tile('Orders')} .ui-resizable-se`;
      await hover(tile('Orders'));
      await drag(corner, { css: corner, by: [133, 80] });
    },
    expected: { Revenue: [0, 0, 4, 2], Orders: [4, 0, 6, 3], Returns: [8, 3, 4, 2] },
  },
};
