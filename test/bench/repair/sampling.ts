import { randomFrom } from './random.ts';

const ACTED_ON = /^(a|button|input|select|textarea|summary|label)$/;
const ACTED_ON_ROLES = /^(button|link|tab|menuitem|option|checkbox|radio|switch|treeitem)$/;
const CONTENT_SHARE = 0.25;

/** What a test might act on or check: three controls to each text, drawn blind to how hard they are. */
export function sampleTargets(snapshot, seed, count) {
  const random = randomFrom(seed);
  const drawn = snapshot.elements.filter(({ frame }) => frame[2] > 1 && frame[3] > 1);
  const isActedOn = ({ control, accepts, role, attributes }) =>
    control && Boolean(accepts || ACTED_ON.test(attributes.tag) || ACTED_ON_ROLES.test(role));
  const isRead = (element) => !isActedOn(element) && /[\p{L}\d]/u.test(element.text);
  const chosen = new Set([
    ...random.sample(drawn.filter(isActedOn), Math.round(count * (1 - CONTENT_SHARE))),
    ...random.sample(drawn.filter(isRead), Math.round(count * CONTENT_SHARE)),
  ]);
  return drawn.filter((element) => chosen.has(element));
}
