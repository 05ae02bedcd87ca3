import {
  closestCorners,
  DndContext,
  KeyboardSensor,
  PointerSensor,
  useDroppable,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { SortableContext, sortableKeyboardCoordinates, useSortable } from '@dnd-kit/sortable';
import { CSS } from '@dnd-kit/utilities';
import { useState } from 'react';
import { createRoot } from 'react-dom/client';

const start = { Backlog: ['Search', 'Billing', 'Export'], Doing: ['Login', 'Profile'], Done: [] };

function Card({ id }) {
  const { attributes, listeners, setNodeRef, transform, transition } = useSortable({ id });
  const look = { padding: 16, marginTop: 8, background: 'white', border: '1px solid #bbb' };
  const style = { ...look, transform: CSS.Transform.toString(transform), transition };
  return (
    <div ref={setNodeRef} style={style} {...attributes} {...listeners}>
      {id}
    </div>
  );
}

function Column({ id, cards }) {
  const { setNodeRef } = useDroppable({ id, disabled: cards.length > 0 });
  return (
    <section style={{ width: 220, padding: 12, background: '#eee' }}>
      <h3>{id}</h3>
      <div ref={setNodeRef} style={{ minHeight: 120 }}>
        <SortableContext items={cards}>
          {cards.map((card) => (
            <Card key={card} id={card} />
          ))}
        </SortableContext>
      </div>
    </section>
  );
}

function moved(board, card, over) {
  const target = Object.keys(board).find((name) => name === over || board[name].includes(over));
  const next = Object.fromEntries(
    Object.entries(board).map(([name, cards]) => [name, cards.filter((one) => one !== card)]),
  );
  next[target].splice(Math.max(0, board[target].indexOf(over)), 0, card);
  return next;
}

export function mount(root) {
  let state = start;
  function Board() {
    const [board, setBoard] = useState(start);
    const sensors = useSensors(
      useSensor(PointerSensor, { activationConstraint: { distance: 5 } }),
      useSensor(KeyboardSensor, { coordinateGetter: sortableKeyboardCoordinates }),
    );
    const onDragEnd = ({ active, over }) =>
      over && setBoard((state = moved(board, active.id, over.id)));
    return (
      <DndContext sensors={sensors} collisionDetection={closestCorners} onDragEnd={onDragEnd}>
        <div style={{ display: 'flex', gap: 16 }}>
          {Object.entries(board).map(([id, cards]) => (
            <Column key={id} id={id} cards={cards} />
          ))}
        </div>
      </DndContext>
    );
  }
  createRoot(root).render(<Board />);
  return () => state;
}

export const interactions = {
  'reorder a column': {
    script: ({ drag }) => drag({ text: 'Search' }, { text: 'Export' }),
    expected: { ...start, Backlog: ['Billing', 'Export', 'Search'] },
  },
  'move cards across columns': {
    async script({ drag }) {
      await drag({ text: 'Login' }, { css: 'section', nth: 2 });
      await drag({ text: 'Billing' }, { text: 'Profile' });
    },
    expected: { Backlog: ['Search', 'Export'], Doing: ['Billing', 'Profile'], Done: ['Login'] },
  },
  'move a card with keys': {
    async script({ click, press }) {
      await click({ text: 'Search' });
      await press('Space');
      await press('ArrowDown');
      await press('Space');
    },
    expected: { ...start, Backlog: ['Billing', 'Search', 'Export'] },
  },
};
