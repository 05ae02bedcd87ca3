// The files by which a run's folder is known: one that has ended, and one that has not.
export const MANIFEST_NAME = 'manifest.json';
export const JOURNAL_NAME = 'unfinished.jsonl';
