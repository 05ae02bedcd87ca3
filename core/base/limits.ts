export const MAX_FILE_BYTES = 10 * 1024 * 1024;

/** Such as `10,000`. `toLocaleString` would load locale data, which slows the start of every command. */
export function withCommas(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ',');
}
