declare module 'virtual:exported-engine' {
  /** A CommonJS script that carries out the steps of exported tests. */
  export const script: string;
  /** The licences of the packages in it. */
  export const notices: string;
}
