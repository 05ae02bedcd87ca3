export { freeze, markTruth, markTruthAt, numberAt, restore } from './marks.ts';
export { addTestIds, redesign } from './redesign.ts';
