const DAY_MS = 86_400_000;
const COMPOSITES: Record<string, string> = {
  F: '%Y-%m-%d',
  T: '%H:%M:%S',
  D: '%m/%d/%y',
  R: '%H:%M',
  c: '%a %b %e %H:%M:%S %Y',
  x: '%m/%d/%y',
  X: '%H:%M:%S',
};

/** A time on a zone's wall clock. */
export interface ZonedTime {
  /** Its UTC fields are the wall clock's. */
  wall: Date;
  offsetMinutes: number;
  zoneName: string;
}

/** Adds to the wall clock, so that a day later is the same hour across a change to summer time. */
export function shiftedTime(now: number, timeZone: string, seconds: number): ZonedTime {
  const zone = (at: number, timeZoneName: 'longOffset' | 'short'): string =>
    new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName })
      .formatToParts(at)
      .find(({ type }) => type === 'timeZoneName')?.value ?? '';
  const offsetAt = (at: number): number => {
    const [, sign = '+', hours = 0, minutes = 0] =
      /([+-])(\d+):(\d+)/.exec(zone(at, 'longOffset')) ?? [];
    return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  };
  const wall = now + offsetAt(now) * 60_000 + seconds * 1000;
  const instant = wall - offsetAt(now + seconds * 1000) * 60_000;
  return {
    wall: new Date(wall),
    offsetMinutes: offsetAt(instant),
    zoneName: zone(instant, 'short'),
  };
}

/** C's `strftime` in the C locale, with Python's `%f`, and `%-d` for no padding. */
export function strftime(format: string, time: ZonedTime): string {
  const { wall, offsetMinutes, zoneName } = time;
  const dayOfYear = (date: Date): number =>
    Math.floor((date.getTime() - Date.UTC(date.getUTCFullYear(), 0)) / DAY_MS);
  const name = (options: Intl.DateTimeFormatOptions): string =>
    wall.toLocaleString('en-US', { ...options, timeZone: 'UTC' });
  const [weekday, hours] = [wall.getUTCDay(), wall.getUTCHours()];
  const fromMonday = (weekday + 6) % 7;
  // An ISO week belongs to the year of its Thursday.
  const thursday = new Date(wall.getTime() + (3 - fromMonday) * DAY_MS);
  const offset = Math.abs(offsetMinutes);
  const numbers: Record<string, [value: number, width: number]> = {
    Y: [wall.getUTCFullYear(), 4],
    y: [wall.getUTCFullYear() % 100, 2],
    m: [wall.getUTCMonth() + 1, 2],
    d: [wall.getUTCDate(), 2],
    e: [wall.getUTCDate(), 2],
    j: [dayOfYear(wall) + 1, 3],
    H: [hours, 2],
    I: [hours % 12 || 12, 2],
    M: [wall.getUTCMinutes(), 2],
    S: [wall.getUTCSeconds(), 2],
    f: [wall.getUTCMilliseconds() * 1000, 6],
    u: [fromMonday + 1, 1],
    w: [weekday, 1],
    U: [Math.floor((dayOfYear(wall) + 7 - weekday) / 7), 2],
    W: [Math.floor((dayOfYear(wall) + 7 - fromMonday) / 7), 2],
    V: [Math.floor(dayOfYear(thursday) / 7) + 1, 2],
    G: [thursday.getUTCFullYear(), 4],
    s: [Math.floor(wall.getTime() / 1000) - offsetMinutes * 60, 1],
  };
  const words: Record<string, string> = {
    p: hours < 12 ? 'AM' : 'PM',
    a: name({ weekday: 'short' }),
    A: name({ weekday: 'long' }),
    b: name({ month: 'short' }),
    B: name({ month: 'long' }),
    z:
      (offsetMinutes < 0 ? '-' : '+') +
      String(Math.floor(offset / 60) * 100 + (offset % 60)).padStart(4, '0'),
    Z: zoneName,
    '%': '%',
  };
  return format.replace(/%(-?)([a-z%])/gi, (whole, bare: string, letter: string) => {
    const [value, width = 0] = numbers[letter] ?? [];
    if (value !== undefined)
      return String(value).padStart(bare ? 0 : width, letter === 'e' ? ' ' : '0');
    const composite = COMPOSITES[letter];
    return composite ? strftime(composite, time) : (words[letter] ?? whole);
  });
}
