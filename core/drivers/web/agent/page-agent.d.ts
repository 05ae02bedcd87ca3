declare module 'virtual:page-agent' {
  /** An expression whose value is the page agent. */
  const source: string;
  export default source;
}

declare module 'virtual:page-watch' {
  /** A script that notes what the page's own scripts wait for. */
  const source: string;
  export default source;
}
