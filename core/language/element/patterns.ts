import { boundedRegex } from './bounded-regex.ts';

const SYNTAX_CHARACTER = /[\\^$.*+?()[\]{}|]/g;

export function escapeRegex(text: string): string {
  return text.replace(SYNTAX_CHARACTER, '\\$&');
}

export function escapeGlob(text: string): string {
  return text.replace(/[*?[]/g, '[$&]');
}

/** A glob covers the whole string. Braces, backslashes and an unclosed `[` are literal. */
export function compileGlob(glob: string): RegExp {
  const source = glob.replace(/\[(!?)(\][^\]]*|[^\]]+)\]|\*+|[^]/gu, (token, not, members) => {
    if (typeof members === 'string') {
      return `[${not ? '^' : ''}${members.replace(/[\\^[\]]/g, '\\$&')}]`;
    }
    if (token.startsWith('*')) return '.*';
    return token === '?' ? '.' : escapeRegex(token);
  });
  return new RegExp(`^${source}$`, 'su');
}

/** JavaScript's regexes, with the Python spellings that suites written for other tools use. */
export function compileRegex(pattern: string): RegExp {
  const [prefix = '', flags = ''] = /^\(\?([ims]+)\)/.exec(pattern) ?? [];
  const source = pattern.slice(prefix.length).replace(/\\[^]|\(\?P<|\(\?P=\w+\)/g, respell);
  try {
    return boundedRegex(source, `${flags}u`, pattern);
  } catch (error) {
    // Unicode mode refuses a lone brace or bracket, which both languages read as itself.
    if (/\\p\{/i.test(source)) throw error;
    return boundedRegex(source, flags, pattern);
  }
}

function respell(token: string): string {
  if (token === '\\A') return '(?<![^])';
  if (token === '\\Z') return '(?![^])';
  if (token === '(?P<') return '(?<';
  if (token.startsWith('(?P=')) return `\\k<${token.slice(4, -1)}>`;
  const needless = /^\\[^\w\\^$.*+?()[\]{}|/]$|^\\_$/.test(token);
  return needless ? `\\u${token.charCodeAt(1).toString(16).padStart(4, '0')}` : token;
}
