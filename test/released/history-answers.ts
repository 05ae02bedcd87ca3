/** What a history says to each of its queries, as JSON would keep it. */
export async function answersOf(history) {
  const [list, series] = [await history.list(100), await history.series(0)];
  const selectors = await history.failingSelectors(100);
  const answers = [list, series, selectors, await history.series(1)];
  answers.push(await history.days(), await history.totals());
  for (const subject of ['scenario', 'step', 'assertion'])
    answers.push(await history.mostFailing(subject, 100));
  for (const { uuid, sourceName, target } of list) {
    const run = await history.get(uuid);
    answers.push(run, await history.lastVerdict(sourceName), await history.lastFailed(target));
    for (const { sid } of run.manifest.scenarios)
      answers.push(await history.attempt(uuid, sid), await history.ranBefore(uuid, sid));
  }
  for (const { id, target, key } of series) {
    answers.push(await history.results(id, 100), await history.lastCheck(target, key));
    for (const { selector } of selectors)
      answers.push(await history.fingerprint({ target, key, selector, occurrence: 0 }));
  }
  return JSON.parse(JSON.stringify(answers));
}
