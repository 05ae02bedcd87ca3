import { createRef } from 'react';
import { Tree } from 'react-arborist';
import { createRoot } from 'react-dom/client';

export function mount(root) {
  const node = (name, children) => ({
    id: name,
    name,
    children: children?.map((one) => node(one)),
  });
  const logs = Array.from({ length: 40 }, (_, index) => `day-${index + 1}.log`);
  const data = [
    node('Drafts', ['plan.md', 'budget.csv']),
    node('Final', ['report.pdf']),
    node('Logs', logs),
  ];
  const tree = createRef();
  createRoot(root).render(
    <Tree ref={tree} initialData={data} width={400} height={320} rowHeight={32} />,
  );
  return () => ({
    final: tree.current?.get('Final')?.children?.map(({ id }) => id) ?? [],
    selected: [...(tree.current?.selectedIds ?? [])].sort(),
  });
}

export const interactions = {
  'drag a file to another folder': {
    script: ({ drag }) =>
      drag(
        { text: 'budget.csv' },
        { css: '[role=treeitem][aria-level="2"]', nth: 2, at: [0.3, 0.75] },
      ),
    expected: { final: ['report.pdf', 'budget.csv'], selected: [] },
  },
  'scroll far, and select a run of files': {
    async script({ click, wheel }) {
      await wheel('[role=tree]', 160, { until: { text: 'day-27.log' } });
      await click({ text: 'day-24.log' });
      await click({ text: 'day-26.log' }, { holding: 'Shift' });
    },
    expected: { final: ['report.pdf'], selected: ['day-24.log', 'day-25.log', 'day-26.log'] },
  },
};
