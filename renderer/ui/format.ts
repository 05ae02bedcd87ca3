const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  hour: 'numeric',
  minute: '2-digit',
});

export function moment(epochSeconds: number): string {
  return MOMENT.format(epochSeconds * 1000);
}

export function baseName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path;
}

export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
