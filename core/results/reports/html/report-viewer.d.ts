declare module 'virtual:report-viewer' {
  /** `renderer/report`, bundled. */
  export const script: string;
  export const style: string;
}
