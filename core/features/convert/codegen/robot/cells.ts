// A scenario's values as cells of Robot Framework, and its selectors as the Browser library's.
import { collapseSpace } from '../../../../language/element/element.ts';
import { withoutClosingMarks } from '../../../../language/element/names.ts';
import { compileGlob, compileRegex, escapeRegex } from '../../../../language/element/patterns.ts';
import type { Selector } from '../../../../language/element/selector.ts';
import type { Token } from '../../../../language/steps/schema/tokens.ts';
import { escapedBy, fixed, partsOf, plain, refuse } from '../language.ts';
import { cssOfTrait, FIELD_ROLES, NAMED_BY_CONTENT } from '../web.ts';

const hex = (one: string): string => (one.codePointAt(0) ?? 0).toString(16);
const SHORT: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

function escaped(text: string): string {
  return text
    .replace(/\\|[$@&%](?=\{)/g, '\\$&')
    .replace(
      /(?! )[\p{C}\p{Z}]/gu,
      (one) =>
        SHORT[one] ??
        (one.length > 1 ? `\\U${hex(one).padStart(8, '0')}` : `\\u${hex(one).padStart(4, '0')}`),
    )
    .replace(/(?<= ) /g, '\\ ');
}

/** Robot ignores case, spaces and `_` in a variable's name, and reads much else as an expression. */
export function variableOf({ namespace, name }: Token): string {
  const bare =
    namespace === 'secrets'
      ? name
      : name.replace(/[^\p{L}\d]/gu, (one) => (one === '_' ? one : `x${hex(one)}`));
  return namespace === 'secrets'
    ? `%{${bare}}`
    : `\${${namespace === 'params' ? 'param' : namespace === 'vars' ? 'var' : 'row'}_${bare}}`;
}

/** Joins what is escaped already, so that it stays one cell. */
function whole(cell: string): string {
  return (
    cell
      .replace(/^ /, '${SPACE}')
      .replace(/\\? $/, (end) =>
        end === ' ' || /(?<!\\)(\\\\)*\\ $/.test(cell) ? '${SPACE}' : '\\${SPACE}',
      )
      .replace(/^[#*|]|^\.\.\.$/, '\\$&') || '${EMPTY}'
  );
}

const pythonOf = (token: Token): string =>
  token.namespace === 'secrets'
    ? `os.environ["${token.name}"]`
    : `$${variableOf(token).slice(2, -1)}`;

const ESCAPES: Parameters<typeof escapedBy>[0] = {
  regex: (value) => `re.escape(${value})`,
  regexClass: (value) => `re.escape(${value})`,
  cssName: (value) =>
    `"".join(one if one.isalnum() or ord(one) > 127 else chr(92) + one for one in ${value})`,
  cssString: (value) =>
    `json.dumps(${value}, ensure_ascii=False)[1:-1].replace(chr(39), chr(92) + chr(39))`,
  query: (value) =>
    `re.sub("[&#+]|%(?![0-9a-fA-F][0-9a-fA-F])", lambda one: "%%%X" % ord(one[0]), ${value})`,
};

export function cell(text: string): string {
  const parts = partsOf(text).map((part, at) =>
    typeof part === 'string'
      ? escaped(part).replace(at > 0 ? /^\[/ : /(?!)/, '\\[')
      : part.escape
        ? `\${{${escapedBy(ESCAPES, part, pythonOf(part))}}}`
        : variableOf(part),
  );
  // A cell that starts like `name=` could be taken for a named argument.
  return whole(parts.join('').replace(/^([\w ]*)=/, '$1\\='));
}

export const row = (...cells: (string | false | undefined)[]): string =>
  cells.filter(Boolean).join('    ');
export const amount = (value: number | string, unit = ''): string =>
  `${cell(String(value))}${unit}`;

/** A Python expression that gives the text. Its characters are spelled so that Robot reads none of them. */
function python(text: string): string {
  const spell = (one: string): string => `chr(${one.codePointAt(0)})`;
  const parts = partsOf(text).flatMap((part) => {
    if (typeof part !== 'string') return pythonOf(part);
    return (
      part
        .match(/[\w.,:/-]+|[^]/gu)
        ?.map((run) => (/^[\w.,:/-]/.test(run) ? `"${run}"` : spell(run))) ?? []
    );
  });
  return parts.join('+');
}

/** As a string inside a selector. */
function quoted(text: string): string {
  const literal = plain(text);
  if (literal !== undefined) return escaped(JSON.stringify(literal.replace(/\s+/g, ' ').trim()));
  return `\${{json.dumps(" ".join((${python(text)}).split()), ensure_ascii=False)}}`;
}

/** Playwright's selectors end at `>>`, and pair their quotes even inside a regex. */
function pattern(regex: RegExp): string {
  const source = regex.source.replace(/\\[^]|['"`>]/g, (one) =>
    /['"`>]$/.test(one) && !regex.source.includes('(?<') ? `\\x${hex(one.slice(-1))}` : one,
  );
  return escaped(`/${source}/${regex.flags}`);
}

/** A name with a token is found only as it is spelled. */
function namePattern(name: string): string {
  const written = plain(name);
  if (written === undefined) return `${quoted(name)}s`;
  const words = escapeRegex(withoutClosingMarks(collapseSpace(written)));
  return pattern(new RegExp(`^\\s*${words}[\\s:*.…]*$`, 'i'));
}

const literal = (text: string): string => plain(text) ?? refuse('A token in a pattern');
const nested = (engine: string, selector: string): string =>
  `internal:${engine}=${selector.includes('${{') ? refuse('A token in such a selector') : escapeNested(selector)}`;

/** Quotes a selector that is escaped for Robot already. */
function escapeNested(selector: string): string {
  return `"${selector.replace(/\\\\/g, '\\\\\\\\').replaceAll('"', '\\\\"')}"`;
}

export function selectorCell(selector: Selector, idAttribute: string, isField = false): string {
  return whole(chain(selector, idAttribute, isField));
}

function chain(selector: Selector, idAttribute: string, isField: boolean): string {
  const {
    id = [],
    idMatches = [],
    role,
    label,
    labelMatches,
    text,
    css,
    traits = [],
    within,
    index,
  } = selector;
  if (selector.near ?? selector.value !== undefined)
    refuse(selector.near ? '`near`' : 'A selector by `value`');
  const globs = [idMatches].flat().map((glob) => compileGlob(literal(glob)).source);
  const ids = [id].flat();
  const names = [
    selector.name !== undefined && namePattern(selector.name),
    label !== undefined && `${quoted(label)}s`,
    labelMatches !== undefined && pattern(compileRegex(literal(labelMatches))),
  ].filter((one) => one !== false);
  const isNamed =
    role && [...NAMED_BY_CONTENT, ...FIELD_ROLES, 'combobox', 'listbox', 'dialog'].includes(role);
  const [first = `internal:text=${quoted(text ?? '')}i`, ...rest] = [
    ...(ids.length > 0
      ? [`css=${ids.map((one) => `[${escaped(idAttribute)}=${quoted(one)}]`).join(', ')}`]
      : []),
    ...(globs.length > 0
      ? [`internal:testid=[${escaped(idAttribute)}=${pattern(new RegExp(globs.join('|')))}]`]
      : []),
    ...(role
      ? [
          `role=${literal(role)}${
            isNamed
              ? names
                  .splice(0)
                  .map((name) => `[name=${name}]`)
                  .join('')
              : ''
          }`,
        ]
      : []),
    ...names.map((name) =>
      isField ? `internal:label=${name}` : `internal:${role ? 'has-' : ''}text=${name}`,
    ),
    ...(css ? [`css=${cell(css).replace(/^\\#/, '#')}`] : []),
    ...traits.map((trait) => `css=${cssOfTrait(trait)}`),
  ];
  const isByText = first.startsWith('internal:text') && names.length === 0;
  const onlyName =
    !role && ids.length + globs.length === 0 && label !== undefined && plain(label) !== undefined;
  return [
    within && chain(within, idAttribute, false),
    first,
    onlyName &&
      nested(
        'or',
        isField ? `internal:attr=[placeholder=${names[0]}]` : `css=[aria-label=${quoted(label)}]`,
      ),
    ...rest.map((one) => (one.startsWith('internal:has-') ? one : nested('and', one))),
    text !== undefined && !isByText && `internal:has-text=${quoted(text)}i`,
    !role && 'visible=true',
    index !== undefined && `nth=${fixed(index)}`,
  ]
    .filter(Boolean)
    .join(' >> ');
}

/** Python's regexes spell a named group another way. */
export function regexCell(written: string): string {
  return cell(written.replace(/\(\?<(?=\w)/g, '(?P<'));
}
