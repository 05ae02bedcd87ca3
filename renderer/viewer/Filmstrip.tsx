import { useVirtualizer } from '@tanstack/react-virtual';
import { ImageOff } from 'lucide-react';
import { type ReactNode, useEffect, useRef } from 'react';
import type { Size } from '../../core/language/element/element.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';
import { type RunFiles, usePicture } from './files.ts';
import type { Moment } from './moments.ts';

const HEIGHT = 58;
const GAP = 8;

interface Props {
  run: RunFiles;
  moments: Moment[];
  at: number;
  viewport: Size | null;
  onChoose: (at: number) => void;
}

export function Filmstrip({ run, moments, at, viewport, onChoose }: Props): ReactNode {
  const strip = useRef<HTMLDivElement>(null);
  const width = Math.max(44, viewport ? (HEIGHT * viewport.width) / viewport.height : 0);
  // eslint-disable-next-line react-hooks/incompatible-library -- This build has no React Compiler.
  const virtualizer = useVirtualizer({
    horizontal: true,
    count: moments.length,
    getScrollElement: () => strip.current,
    estimateSize: () => width + GAP,
    paddingStart: 12,
    overscan: 3,
  });
  useEffect(() => void virtualizer.scrollToIndex(at), [virtualizer, at]);

  return (
    <div ref={strip} className="filmstrip" role="group" aria-label="Filmstrip" tabIndex={0}>
      <div style={{ width: virtualizer.getTotalSize(), height: 1 }} />
      {virtualizer.getVirtualItems().map(({ index, start }) => {
        const { title, status, after, step } = moments[index]!;
        return (
          <button
            key={index}
            title={title}
            aria-current={index === at}
            data-status={status}
            tabIndex={-1}
            style={{ left: start, width, height: HEIGHT }}
            onClick={() => onChoose(index)}
          >
            {after && <Thumbnail run={run} name={after} />}
            <span>
              <StatusIcon status={status} />
              {step && step.index + 1}
            </span>
          </button>
        );
      })}
    </div>
  );
}

function Thumbnail({ run, name }: { run: RunFiles; name: string }): ReactNode {
  const { value, fault } = usePicture(run, name);
  return fault ? <ImageOff /> : value && <img src={value} alt="" />;
}
