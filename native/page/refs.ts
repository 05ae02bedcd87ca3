const refOfNode = new WeakMap<Element, string>();
const nodeOfRef = new Map<string, WeakRef<Element>>();
const forgotten = new FinalizationRegistry<string>((ref) => nodeOfRef.delete(ref));
let prefix = '';
let issued = 0;

/** Keeps this document's refs apart from those of every other frame and page load. */
export function setRefPrefix(value: string): void {
  prefix = value;
}

export function refOf(node: Element): string {
  let ref = refOfNode.get(node);
  if (ref === undefined) {
    ref = `${prefix}:${++issued}`;
    refOfNode.set(node, ref);
    nodeOfRef.set(ref, new WeakRef(node));
    forgotten.register(node, ref);
  }
  return ref;
}

export function nodeOf(ref: string): Element | undefined {
  const node = nodeOfRef.get(ref)?.deref();
  return node?.isConnected ? node : undefined;
}
