import { type CSSProperties, type ReactNode, useEffect, useMemo, useRef } from 'react';
import { kindOf } from '../../core/language/element/describe.ts';
import type { Size, UiElement } from '../../core/language/element/element.ts';
import { idMarks } from '../inspector/id-marks.ts';
import { useInspector } from '../inspector/store.ts';
import { placed } from '../ui/placement.ts';
import { useElementMenu } from './picking.ts';
import { reveal } from './scrolling.ts';

export function Outlines({ viewport }: { viewport: Size }): ReactNode {
  const selected = useInspector((state) => (state.details === null ? null : state.selected));
  const hovered = useInspector((state) => (state.outlinesHovered ? state.hovered : null));
  const hasMenu = useElementMenu((state) => state.menu !== null);
  const lit = useInspector((state) => state.lit);
  const found = useInspector((state) => (state.found?.query === state.query ? state.found : null));
  const marked = useInspector((state) => (state.marksIds ? state.tree : null));
  const marks = useMemo(() => marked && idMarks(marked), [marked]);

  const layer = useRef<HTMLDivElement>(null);
  useEffect(() => reveal(layer.current!.querySelector('[data-outline=selected]')), [selected?.ref]);

  const draw = (kind: string, elements: (UiElement | null)[] = []): ReactNode =>
    elements.map(
      (element) =>
        element && (
          <div
            key={element.ref}
            className="outline"
            data-outline={kind}
            style={placed(element.frame, viewport)}
          />
        ),
    );

  return (
    <div ref={layer} className="outlines">
      {draw('missing', marks?.missing)}
      {draw('duplicate', marks?.duplicate)}
      {draw('match', found?.elements)}
      {draw('lit', lit)}
      {draw('selected', [selected])}
      {draw('hovered', [hovered])}
      {hovered && !hasMenu && <Caption element={hovered} viewport={viewport} />}
    </div>
  );
}

/** Above the element if there is room, and on the side with more of it. */
function captionPlace([x, y, width, height]: UiElement['frame'], viewport: Size): CSSProperties {
  const [across, down] = [100 / viewport.width, 100 / viewport.height];
  const edge = y * down > 8 ? `${y * down}% - 26px` : `${(y + height) * down}% + 5px`;
  return {
    top: `clamp(2px, ${edge}, 100% - 24px)`,
    ...(x * across < 50
      ? { left: `${Math.max(0, x * across)}%` }
      : { right: `${Math.max(0, 100 - (x + width) * across)}%` }),
  };
}

function Caption({ element, viewport }: { element: UiElement; viewport: Size }): ReactNode {
  const [, , width, height] = element.frame.map(Math.round);
  return (
    <div
      className="caption"
      role="status"
      aria-label="Element under the pointer"
      style={captionPlace(element.frame, viewport)}
    >
      <b>{kindOf(element)}</b> {element.label && <span className="clip">{element.label}</span>}{' '}
      <small>
        {width} × {height}
      </small>
    </div>
  );
}
