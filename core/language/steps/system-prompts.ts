// The prompts of iOS that a scenario can name, by the labels of their buttons.
import type { SystemAlert } from './device-control.ts';

export const PROMPTS = ['notifications', 'tracking', 'paste'] as const;

export interface PromptAnswer {
  prompt: (typeof PROMPTS)[number];
  choice: 'grant' | 'deny';
}

type Labels = Record<PromptAnswer['choice'], string> & { says?: RegExp };

/** In English and in Japanese. Other prompts share the buttons of the one for notifications. */
const LABELS: Record<PromptAnswer['prompt'], Labels[]> = {
  notifications: [
    { grant: 'Allow', deny: "Don't Allow", says: /notification/i },
    { grant: '許可', deny: '許可しない', says: /通知/ },
  ],
  tracking: [
    { grant: 'Allow', deny: 'Ask App Not to Track' },
    { grant: '許可', deny: 'アプリにトラッキングしないように要求' },
  ],
  paste: [
    { grant: 'Allow Paste', deny: "Don't Allow Paste" },
    { grant: 'ペーストを許可', deny: 'ペーストを許可しない' },
  ],
};

export const REFUSALS = [
  ...Object.values(LABELS).flatMap((languages) => languages.map(({ deny }) => deny)),
  ...['Not Now', 'No Thanks', 'Cancel', '今はしない', 'キャンセル'],
];

/** The system writes a curly apostrophe, and people type a straight one. */
export function straightened(label: string): string {
  return label.replaceAll('’', "'");
}

export function buttonLabelled({ buttons }: SystemAlert, label: string): string | undefined {
  return buttons.find((button) => straightened(button) === straightened(label));
}

/** The button that gives this answer, if the alert is that prompt. */
export function buttonFor(
  alert: SystemAlert,
  { prompt, choice }: PromptAnswer,
): string | undefined {
  const labels = LABELS[prompt].find(
    ({ grant, deny, says }) =>
      buttonLabelled(alert, grant) &&
      buttonLabelled(alert, deny) &&
      (says?.test(alert.text) ?? true),
  );
  return labels && buttonLabelled(alert, labels[choice]);
}
