// Tells a wheel that scrolls from one that the page takes for itself, as a map does to zoom.
let last: { event: WheelEvent; nodes: Element[]; scrolled: string } | undefined;

const scrollsOf = (nodes: Element[]): string =>
  nodes.map(({ scrollLeft, scrollTop }) => `${scrollLeft} ${scrollTop}`).join();

addEventListener(
  'wheel',
  (event) => {
    const nodes = event.composedPath().filter((node) => node instanceof Element);
    last = { event, nodes, scrolled: scrollsOf(nodes) };
  },
  { capture: true, passive: true },
);

export function wasWheelTaken(): boolean {
  return (
    last !== undefined && last.event.defaultPrevented && scrollsOf(last.nodes) === last.scrolled
  );
}
