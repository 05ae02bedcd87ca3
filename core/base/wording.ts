// Words and figures as the terminal, the reports and the Studio all write them.

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? one : many}`;
}

const LINES_TALLIED = 20;

/** Equal lines once, with their count. Of very many, the first. */
export function tallied(lines: string[]): string[] {
  const distinct = [...Map.groupBy(lines, (line) => line)].map(([line, { length }]) =>
    length > 1 ? `${line} (${counted(length, 'time')})` : line,
  );
  const rest = distinct.splice(LINES_TALLIED);
  return rest.length > 0 ? [...distinct, `And ${counted(rest.length, 'more', 'more')}.`] : distinct;
}

export function duration(seconds: number): string {
  if (seconds < 1) return `${Math.round(seconds * 1000)} ms`;
  if (seconds < 60) return `${seconds.toFixed(1)} s`;
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)} min ${whole % 60} s`;
}

/** In lower case, whether the name joins them with capitals, dashes or spaces. */
export function wordsOf(name: string): string[] {
  return (
    name
      .replace(/(?<=[\p{Ll}\d])(?=\p{Lu})/gu, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{M}\d]+/gu) ?? []
  );
}

export function includesText(text: string, query: string): boolean {
  return text.toLowerCase().includes(query.trim().toLowerCase());
}
