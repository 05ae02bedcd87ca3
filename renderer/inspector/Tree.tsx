import { useVirtualizer } from '@tanstack/react-virtual';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type KeyboardEvent, type ReactNode, useEffect, useMemo, useRef, useState } from 'react';
import { kindOf } from '../../core/language/element/describe.ts';
import type { ElementTree } from '../../core/language/element/tree.ts';
import { Empty } from '../ui/Empty.tsx';
import { hover, select, useInspector } from './store.ts';
import { captionOf, type TreeRow, treeRows } from './tree-rows.ts';

const ROW_HEIGHT = 24;
const INDENT = 12;

export function Tree({ tree, search }: { tree: ElementTree; search: string }): ReactNode {
  const selected = useInspector((state) => state.selected);
  const [closed, setClosed] = useState(new Set<string>());
  const scroller = useRef<HTMLDivElement>(null);
  const rows = useMemo(() => {
    const toSelection = selected ? tree.ancestorsOf(selected).map(({ ref }) => ref) : [];
    return treeRows(tree, closed.difference(new Set(toSelection)), search);
  }, [tree, closed, search, selected]);
  const at = rows.findIndex(({ element }) => element.ref === selected?.ref);

  // eslint-disable-next-line react-hooks/incompatible-library -- This build has no React Compiler.
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
    scrollPaddingStart: ROW_HEIGHT,
    scrollPaddingEnd: ROW_HEIGHT * 2,
  });
  useEffect(() => {
    if (at >= 0) virtualizer.scrollToIndex(at);
  }, [virtualizer, at]);

  function toggle({ element, expanded }: TreeRow): void {
    const own = new Set([element.ref]);
    select(element);
    setClosed(expanded ? closed.union(own) : closed.difference(own));
  }

  function onKeyDown(event: KeyboardEvent): void {
    const row = rows[at];
    const go = (element = row?.element): void => select(element ?? null);
    const moves: Record<string, () => void> = {
      ArrowUp: () => go(rows[Math.max(at - 1, 0)]?.element),
      ArrowDown: () => go(rows[at + 1]?.element),
      Home: () => go(rows[0]?.element),
      End: () => go(rows.at(-1)?.element),
      ArrowLeft: () => (row?.expanded ? toggle(row) : go(tree.get(row?.element.parent))),
      ArrowRight: () => (row?.expanded === false ? toggle(row) : go(rows[at + 1]?.element)),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key]?.();
  }

  if (rows.length === 0) {
    return <Empty title={search.trim() ? 'No element has that text' : 'The page is empty'} />;
  }
  const shown = virtualizer.getVirtualItems();
  return (
    <div
      ref={scroller}
      className="scroll tree"
      role="tree"
      aria-label="Elements"
      aria-activedescendant={shown.some(({ index }) => index === at) ? `node-${at}` : undefined}
      tabIndex={0}
      data-pane-entry
      onKeyDown={onKeyDown}
      onMouseLeave={() => hover(null)}
    >
      <div style={{ height: virtualizer.getTotalSize() }} />
      {shown.map(({ index }) => (
        <Node
          key={index}
          tree={tree}
          row={rows[index]!}
          index={index}
          selected={index === at}
          onToggle={toggle}
        />
      ))}
    </div>
  );
}

interface NodeProps {
  tree: ElementTree;
  row: TreeRow;
  index: number;
  selected: boolean;
  onToggle: (row: TreeRow) => void;
}

function Node({ tree, row, index, selected, onToggle }: NodeProps): ReactNode {
  const { element, depth, expanded } = row;
  const lit = useInspector(({ hovered, lit }) =>
    [hovered, ...lit].some((one) => one?.ref === element.ref),
  );
  const Chevron = expanded ? ChevronDown : ChevronRight;
  return (
    <div
      id={`node-${index}`}
      className="list-row"
      role="treeitem"
      aria-level={depth + 1}
      aria-expanded={expanded}
      aria-selected={selected}
      data-lit={lit}
      style={{
        top: index * ROW_HEIGHT,
        height: ROW_HEIGHT,
        paddingLeft: `min(${6 + depth * INDENT}px, 50%)`,
      }}
      onClick={() => select(element)}
      onMouseEnter={() => hover(element)}
    >
      <Chevron
        visibility={expanded === undefined ? 'hidden' : undefined}
        onClick={() => expanded !== undefined && onToggle(row)}
      />
      <span className="kind">{kindOf(element)}</span>{' '}
      <span className="clip">
        {captionOf(tree, element)} {element.identifier && <code>#{element.identifier}</code>}
      </span>
    </div>
  );
}
