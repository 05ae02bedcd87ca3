export function totalsOf(outcomes) {
  const count = (result, isVerified) =>
    outcomes.filter(
      (one) => one.result === result && one.isVerified === (isVerified ?? one.isVerified),
    ).length;
  return {
    share: count('same') / outcomes.length,
    same: count('same'),
    differ: count('differs'),
    failed: count('replay failed'),
    errors: count('error'),
    differVerified: count('differs', true),
    failedVerified: count('replay failed', true),
    falseAlarms: count('same', false),
  };
}

function detailOf({ result, recorded, replayed, failure, error }) {
  if (result === 'differs') return `${JSON.stringify(recorded)} → ${JSON.stringify(replayed)}`;
  return error ?? failure ?? '';
}

export function reportOf(set, outcomes) {
  const width = Math.max(...outcomes.map(({ title }) => title.length));
  const row = (title, result, verified, detail) =>
    `${title.padEnd(width)}  ${result.padEnd(13)}  ${verified.padEnd(8)}  ${detail.split('\n')[0].slice(0, 200)}`.trimEnd();
  const totals = totalsOf(outcomes);
  const libraries = new Set(outcomes.map(({ library }) => library)).size;
  return [
    row(set, 'Replay', 'Verified', ''),
    ...outcomes.map((one) =>
      row(one.title, one.result, { true: 'yes', false: 'no' }[one.isVerified] ?? '', detailOf(one)),
    ),
    '',
    `${set}: ${outcomes.length} interactions on ${libraries} libraries`,
    `  Same: ${totals.same} (${(totals.share * 100).toFixed(1)}%), of which not Verified (false alarms): ${totals.falseAlarms}`,
    `  Differ: ${totals.differ}, of which Verified: ${totals.differVerified}`,
    `  Replay failed: ${totals.failed}, of which Verified: ${totals.failedVerified}`,
    `  Errors of the benchmark: ${totals.errors}`,
    '',
  ].join('\n');
}
