import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { Check } from 'lucide-react';
import { type ReactNode, useCallback, useMemo, useState } from 'react';
import type { AssertionRecord } from '../../core/engine/evidence/manifest.ts';
import type { Approved, AttemptName } from '../../core/services/studio/calls/runs.ts';
import { api } from '../host/host.ts';
import { useAnswer, useAttempt } from '../state/calls.ts';
import { Awaited } from '../ui/Awaited.tsx';
import { Button } from '../ui/Button.tsx';
import { Diff } from '../ui/Diff.tsx';
import { FaultNote } from '../ui/FaultNote.tsx';
import { FormModal } from '../ui/Modal.tsx';
import { Figure } from '../viewer/Figure.tsx';
import { filesOf } from './artifacts.ts';

export function Approve({ check, ...name }: AttemptName & { check: AssertionRecord }): ReactNode {
  const { pending, fault, start } = useAttempt();
  const [answer, setAnswer] = useState<Approved>();
  const actual = (check.visual ?? check.golden)?.actual ?? '';
  const approve = async (over?: string): Promise<void> =>
    setAnswer(await api.runs.approve({ ...name, actual, over }));
  const { uuid, sid } = name;
  const earlier = useAnswer(
    useCallback(() => api.runs.approved({ uuid, sid, actual }), [uuid, sid, actual]),
  );
  const saved = answer && !answer.newer ? answer.file : !earlier.outdated && earlier.value;
  if (saved)
    return (
      <span className="badge good" role="status">
        <Check />
        Saved as {saved}
      </span>
    );
  const [noun, Sides] = check.golden ? ['golden', Goldens] : ['baseline', Pictures];
  return (
    <>
      <Button look="primary" icon={Check} disabled={pending} onClick={() => start(approve)}>
        Approve
      </Button>
      <FaultNote fault={fault} />
      {answer?.newer && (
        <FormModal
          wide="very"
          title={`Replace today's ${noun}?`}
          description={`${answer.file} is not the ${noun} that this run compared with.`}
          cancel="Keep today's"
          submit="Replace it"
          onClose={() => setAnswer(undefined)}
          onSubmit={() => approve(answer.newer?.version)}
        >
          <Sides uuid={name.uuid} actual={actual} today={answer.newer.content} />
        </FormModal>
      )}
    </>
  );
}

interface SidesProps {
  uuid: string;
  actual: string;
  today: Blob;
}

function Pictures({ uuid, actual, today }: SidesProps): ReactNode {
  const project = useMemo(() => ({ ...filesOf(uuid), media: async () => today }), [uuid, today]);
  return (
    <div className="figures rivals">
      <Figure caption="Today's baseline" run={project} picture="today" />
      <Figure caption="This run" run={filesOf(uuid)} picture={actual} />
    </div>
  );
}

function Goldens({ uuid, actual, today }: SidesProps): ReactNode {
  const { value: diff, fault } = useAnswer(
    useCallback(async () => {
      const seen = await api.runs.artifact({ uuid, name: actual });
      const [before, after] = await Promise.all([today.text(), seen.text()]);
      const options = { stripTrailingCr: true, headerOptions: FILE_HEADERS_ONLY };
      return createTwoFilesPatch('today', 'run', before, after, undefined, undefined, options);
    }, [uuid, actual, today]),
  );
  if (diff === undefined) return <Awaited fault={fault} />;
  return (
    <>
      <small>Lines with − are today's, and lines with + are this run's.</small>
      <Diff text={diff} />
    </>
  );
}
