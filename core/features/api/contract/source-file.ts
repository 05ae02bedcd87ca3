// What one source file says about routes.
import { parse, type ParserPlugin } from '@babel/parser';
import { messageOf } from '../../../base/errors.ts';
import { METHODS } from './openapi.ts';

/** The parts of Babel's nodes that are read here. */
interface Node {
  type: string;
  start: number;
  end: number;
  loc: { start: { line: number }; end: { line: number } };
  name?: string | Node;
  value?: unknown;
  callee?: Node;
  object?: Node;
  property?: Node;
  id?: Node;
  init?: Node | null;
  key?: Node;
  left?: Node;
  right?: Node;
  local?: Node;
  imported?: Node;
  exported?: Node;
  source?: Node | null;
  declaration?: Node | null;
  expression?: Node;
  body?: Node | Node[];
  arguments?: Node[];
  elements?: (Node | null)[];
  properties?: Node[];
  specifiers?: Node[];
  declarations?: Node[];
  decorators?: Node[];
  attributes?: Node[];
  quasis?: { value: { cooked: string } }[];
}

export interface Found {
  /** Null when it is computed. */
  path: string | null;
  line: number;
  text: string;
}

export interface FileRoutes {
  /** `owner` is the variable that holds the app or the router. */
  routes: (Found & { method: string; owner: string })[];
  mounts: (Found & { owner: string; child: string })[];
  pages: Found[];
  imports: Map<string, { from: string; name: string }>;
  /** The names under which each variable is exported. */
  exports: Map<string, string[]>;
  fault?: { line: number; text: string };
}

const ROUTER_NAME = /^(app|server|fastify)$|(router|routes)$/i;
const ROUTER_MAKER = /^(express|fastify|polka|hono|(create)?router)$/i;
const CLIENT_NAME = /^\$$|axios|client|request|agent|^(https?|ky|got|cy|page)$/i;
const FUNCTION = /Function/;

function* descendants(node: unknown): Generator<Node> {
  if (typeof node !== 'object' || node === null) return;
  if ('type' in node) yield node as Node;
  for (const [key, child] of Object.entries(node)) if (key !== 'loc') yield* descendants(child);
}

function nameOf(node: Node | null | undefined): string {
  const name = node?.name ?? node?.property ?? '';
  return typeof name === 'string' ? name : nameOf(name);
}

function literalOf(node: Node | null | undefined): string | null {
  if (node?.type === 'StringLiteral') return node.value as string;
  return node?.quasis?.length === 1 ? (node.quasis[0]?.value.cooked ?? null) : null;
}

function propertyOf(node: Node | undefined, key: string): Node | undefined {
  return node?.properties?.find((one) => nameOf(one.key) === key)?.value as Node | undefined;
}

export function routesOfFile(text: string, file: string): FileRoutes {
  const found: FileRoutes = {
    routes: [],
    mounts: [],
    pages: [],
    imports: new Map(),
    exports: new Map(),
  };
  const plugins: ParserPlugin[] = ['decorators-legacy'];
  if (/tsx?$/.test(file)) plugins.push('typescript');
  if (!/ts$/.test(file)) plugins.push('jsx');
  let nodes: Node[];
  try {
    nodes = [
      ...descendants(
        parse(text, {
          sourceType: 'unambiguous',
          plugins,
          errorRecovery: true,
          attachComment: false,
        }).program,
      ),
    ];
  } catch (error) {
    return {
      ...found,
      fault: { line: (error as { loc?: { line: number } }).loc?.line ?? 1, text: messageOf(error) },
    };
  }
  const at = (node: Node, path: string | null, line = node.loc.start.line): Found => ({
    path,
    line,
    text: text
      .slice(node.start, node.end)
      .replace(/\n[^]*/, '')
      .slice(0, 120),
  });
  const routers = new Set(
    nodes.filter(({ init }) => ROUTER_MAKER.test(nameOf(init?.callee))).map(({ id }) => nameOf(id)),
  );
  for (const node of nodes) {
    readModuleLinks(node, found);
    readController(node, found, at);
    const [first, ...rest] = node.arguments ?? [];
    const verb = node.callee?.property ? nameOf(node.callee) : '';
    if (METHODS.includes(verb) || verb === 'use') {
      // In a chain, the router stands at the start, and `route` may give the path.
      let [receiver, route] = [node.callee?.object, undefined as Node | undefined];
      for (; receiver?.callee?.object; receiver = receiver.callee.object)
        if (nameOf(receiver.callee) === 'route') route ??= receiver;
      const owner = nameOf(receiver);
      const written = route ? route.arguments?.[0] : first;
      const isRouter = routers.has(owner) || ROUTER_NAME.test(owner);
      const looksLikeOne =
        !CLIENT_NAME.test(owner) &&
        literalOf(written)?.startsWith('/') &&
        (route ?? FUNCTION.test(rest.at(-1)?.type ?? ''));
      if (!written || !(isRouter || looksLikeOne)) continue;
      if (verb === 'use') {
        const child = rest.at(-1) ?? written;
        // With several arguments, one that is no text is a path only if it is put together.
        const hasPath = rest.length > 0 && /String|Template|Binary/.test(written.type);
        const required = nameOf(child.callee) === 'require' && literalOf(child.arguments?.[0]);
        if (required) found.imports.set(required, { from: required, name: 'default' });
        const name = required || nameOf(child.callee?.object ?? child);
        found.mounts.push({ ...at(node, hasPath ? literalOf(written) : ''), owner, child: name });
      } else if (route ?? rest.length > 0)
        for (const one of written.elements ?? [written])
          found.routes.push({
            ...at(node, literalOf(one), node.callee?.loc.end.line),
            method: verb.toUpperCase(),
            owner,
          });
    }
    const attribute =
      nameOf(node) === 'Route' && node.attributes?.find((one) => nameOf(one) === 'path');
    const isPage = ['element', 'component', 'Component'].some((key) => propertyOf(node, key));
    if (attribute || isPage)
      found.pages.push(
        at(node, literalOf(attribute ? (attribute.value as Node) : propertyOf(node, 'path'))),
      );
  }
  return found;
}

/** Nest's `@Controller('trays')` with its `@Get(':id')`. */
function readController(
  node: Node,
  { routes }: FileRoutes,
  at: (node: Node, path: string | null) => Found,
): void {
  const callsOn = (one: Node): Node[] =>
    (one.decorators ?? []).flatMap(({ expression }) => expression ?? []);
  const pathOf = ({ arguments: [given] = [] }: Node): string | null =>
    given ? literalOf(propertyOf(given, 'path') ?? given) : '';
  const controller = callsOn(node).find(({ callee }) => nameOf(callee) === 'Controller');
  if (!controller) return;
  for (const call of ((node.body as Node).body as Node[]).flatMap(callsOn)) {
    const [method, parts] = [nameOf(call.callee), [pathOf(controller), pathOf(call)]];
    if (METHODS.includes(method.toLowerCase()))
      routes.push({
        ...at(call, parts.includes(null) ? null : parts.join('/')),
        method: method.toUpperCase(),
        owner: '',
      });
  }
}

function readModuleLinks(node: Node, { imports, exports }: FileRoutes): void {
  const exported = (local: Node | null | undefined, name: string): unknown =>
    exports.set(nameOf(local), [...(exports.get(nameOf(local)) ?? []), name]);
  const { type, specifiers = [], declaration, id, init, left, right } = node;
  if (type === 'ImportDeclaration')
    for (const { local, imported } of specifiers)
      imports.set(nameOf(local), {
        from: literalOf(node.source) ?? '',
        name: imported ? nameOf(imported) : 'default',
      });
  if (nameOf(init?.callee) === 'require') {
    const from = literalOf(init?.arguments?.[0]) ?? '';
    if (!id?.properties) imports.set(nameOf(id), { from, name: 'default' });
    for (const { key, value } of id?.properties ?? [])
      imports.set(nameOf(value as Node), { from, name: nameOf(key) });
  }
  if (type === 'ExportDefaultDeclaration') exported(declaration, 'default');
  if (type === 'ExportNamedDeclaration') {
    for (const one of declaration?.declarations ?? []) exported(one.id, nameOf(one.id));
    for (const one of specifiers) exported(one.local, nameOf(one.exported));
  }
  if (type === 'AssignmentExpression' && [nameOf(left), nameOf(left?.object)].includes('exports')) {
    exported(right, nameOf(left) === 'exports' ? 'default' : nameOf(left));
    for (const { key, value } of right?.properties ?? []) exported(value as Node, nameOf(key));
  }
}
