import { type ReactNode, useEffect, useRef } from 'react';
import type { Size } from '../../core/language/element/element.ts';
import { describeElement } from '../../core/language/element/describe.ts';
import { keysOf } from '../commands/keys.ts';
import { Offers } from '../inspector/Offers.tsx';
import { useInspector } from '../inspector/store.ts';
import { devicePlatform } from '../start/target.ts';
import { faultOf } from '../state/notices.ts';
import { isFrozen, isLive, isRunning, useStudio } from '../state/studio.ts';
import { useView } from '../state/view.ts';
import { Menu } from '../ui/Menu.tsx';
import { anchoredAt, fitted } from '../ui/placement.ts';
import { paintFrames } from './frames.ts';
import { useResponse } from './input-queue.ts';
import { APP_KEYS, KEYS_ID, takeKeys } from './keyboard.ts';
import { Outlines } from './Outlines.tsx';
import { Picker } from './Picker.tsx';
import { onPickingKey, useElementMenu } from './picking.ts';
import { pointerHandlers } from './pointer.ts';
import { reveal, routeWheel } from './scrolling.ts';

export function Screen({ viewport }: { viewport: Size }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const live = useStudio(isLive);
  const running = useStudio(isRunning);
  const frozen = useStudio(isFrozen);
  const isOnDevice = useStudio((state) => Boolean(devicePlatform(state)));
  const mode = useInspector((state) => state.mode);
  const cursor = useResponse((response) => response.cursor);
  const picker = useResponse((response) => response.picker);
  const isPending = useResponse((response) => response.isPending);
  const isFullSize = useView((view) => view.isFullSize);
  const picking = mode !== 'interact' || frozen;

  useEffect(() => {
    if (!live) return;
    const stop = new AbortController();
    paintFrames(canvas.current!, stop.signal).catch((error) => {
      if (!stop.signal.aborted) useResponse.setState({ fault: faultOf(error) });
    });
    return () => {
      stop.abort();
      useResponse.setState({ picker: null, fault: null });
      useElementMenu.setState({ menu: null });
    };
  }, [live]);

  useEffect(() => {
    if (mode !== 'interact') takeKeys();
  }, [mode]);

  useEffect(() => routeWheel(canvas.current!, isFullSize), [isFullSize]);

  return (
    <div
      className="picture screen"
      style={isFullSize ? { width: viewport.width, height: viewport.height } : fitted(viewport)}
      inert={!live}
    >
      <canvas
        ref={canvas}
        role="img"
        aria-label="The app"
        aria-busy={isPending}
        data-takes-files={(!picking && !isOnDevice) || undefined}
        style={{ cursor: running ? 'progress' : picking ? 'crosshair' : cursor }}
        {...pointerHandlers(viewport, takeKeys)}
      />
      <textarea
        id={KEYS_ID}
        aria-label={`Keys for the app. ${keysOf('view.nextPane')} leaves it.`}
        autoCapitalize="off"
        autoComplete="off"
        spellCheck={false}
        data-app-keys
        data-pane-entry
        {...(picking ? { readOnly: true, onKeyDown: onPickingKey } : APP_KEYS)}
      />
      <Outlines viewport={viewport} />
      {picker && <Picker picker={picker} viewport={viewport} returnFocus={takeKeys} />}
      <ElementMenu viewport={viewport} />
    </div>
  );
}

function ElementMenu({ viewport }: { viewport: Size }): ReactNode {
  const menu = useElementMenu((state) => state.menu);
  if (!menu) return null;
  const { element, offers, pageOffers } = menu;
  const anchor = (
    <button
      ref={reveal}
      className="anchor"
      tabIndex={-1}
      aria-label="Steps for the element"
      style={anchoredAt(element.frame, viewport)}
    />
  );
  return (
    <Menu
      open
      trigger={anchor}
      returnFocus={takeKeys}
      onOpenChange={() => useElementMenu.setState({ menu: null })}
    >
      <Offers offers={offers} title={pageOffers && describeElement(element)} />
      <Offers offers={pageOffers ?? []} title="The page" />
    </Menu>
  );
}
