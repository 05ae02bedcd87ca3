// Listens in on the page's built-ins. A proxy keeps a function's name, length and source.
export type Callable = (...args: unknown[]) => unknown;
type Around = (call: () => unknown, self: unknown, args: unknown[]) => unknown;

const { apply, construct } = Reflect;

function wrapped(original: Callable, around: Around): Callable {
  return new Proxy(original, {
    apply: (target, self, args: unknown[]) => around(() => apply(target, self, args), self, args),
  });
}

export function wrap(owner: object, name: string, around: Around): void {
  const original: unknown = Reflect.get(owner, name);
  if (typeof original === 'function')
    Reflect.set(owner, name, wrapped(original as Callable, around));
}

/** `onMade` gets each new instance. */
export function wrapClass<Made extends object>(name: string, onMade: (made: Made) => void): void {
  const original = Reflect.get(window, name) as new () => Made;
  const proxy = new Proxy(original, {
    construct(target, args, derived) {
      const made = construct(target, args, derived) as Made;
      onMade(made);
      return made;
    },
  });
  Reflect.set(original.prototype as object, 'constructor', proxy);
  Reflect.set(window, name, proxy);
}

export function getterOf(owner: object, name: string): Callable {
  return Reflect.getOwnPropertyDescriptor(owner, name)?.get as Callable;
}

export function wrapGetter(owner: object, name: string, around: Around): void {
  Reflect.defineProperty(owner, name, { get: wrapped(getterOf(owner, name), around) });
}
