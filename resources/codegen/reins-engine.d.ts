/** The bundle of core/hosts/exported/engine.ts. */
declare const source: string;
export default source;
