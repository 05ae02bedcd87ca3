// Offered checks that need more than a click: a part of a text, a picture, or the element's going.
import { create } from 'zustand';
import type { Offer } from '../../core/features/record/studio/inspection.ts';
import { inlineYaml } from '../../core/language/element/inline-yaml.ts';
import { stepSelectors } from '../../core/language/steps/step.ts';
import { api } from '../host/host.ts';
import { act } from '../state/calls.ts';
import { notify } from '../state/notices.ts';
import { isRecording, useStudio } from '../state/studio.ts';
import { openDialog } from '../state/view.ts';
import { addStep } from '../steps/actions.ts';
import { setMode, useInspector } from './store.ts';

/** `asked` is the subject of the open dialog. `awaited` is added once its element has gone from its page. */
export const useChecks = create<{
  asked: Offer | null;
  awaited: (Offer & { party?: string }) | null;
}>(() => ({
  asked: null,
  awaited: null,
}));

function shownParty(): string | undefined {
  const { app } = useStudio.getState();
  return app.status === 'live' ? app.party : undefined;
}

export function accept(offer: Offer): void {
  const { step, needs } = offer;
  const visual = step.assert?.[0]?.visual;
  setMode('interact');
  if (needs === 'part') {
    useChecks.setState({ asked: offer });
    openDialog('contains');
  } else if (needs === 'absence' && isRecording(useStudio.getState())) {
    useChecks.setState({ awaited: { ...offer, party: shownParty() } });
  } else if (visual?.element) {
    const { element } = visual;
    act(async () =>
      addStep({
        assert: [{ visual: { baseline: await api.editing.takeBaseline({ element }), element } }],
      }),
    );
  } else {
    addStep(step);
  }
}

async function addIfGone(): Promise<void> {
  const { awaited } = useChecks.getState();
  if (!awaited || awaited.party !== shownParty()) return;
  const selector = inlineYaml(stepSelectors(awaited.step)[0]?.selector);
  // A page between two documents does not answer, and is asked again.
  const isGone = await api.inspector
    .isGone({ selector, page: awaited.page ?? '' })
    .catch(() => false);
  if (!isGone || useChecks.getState().awaited !== awaited) return;
  useChecks.setState({ awaited: null });
  addStep(awaited.step);
}

useInspector.subscribe((now, before) => {
  if (now.readings !== before.readings) void addIfGone();
});

useStudio.subscribe((state) => {
  if (isRecording(state) || !useChecks.getState().awaited) return;
  useChecks.setState({ awaited: null });
  notify('info', {
    message:
      'The check that the element is gone was not added, as it was not seen to go from its page.',
  });
});
