declare module 'virtual:page-agent' {
  /** An expression whose value is the page agent. */
  const source: string;
  export default source;
}
