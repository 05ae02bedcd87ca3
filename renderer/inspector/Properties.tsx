import { Fragment, type ReactNode } from 'react';
import type { UiElement } from '../../core/language/element/element.ts';
import type { ElementDetails } from '../../core/features/record/studio/inspection.ts';
import { StatusIcon } from '../ui/StatusIcon.tsx';

type Fact = [name: string, value: string | null | undefined];

function Facts({ title, facts }: { title: string; facts: Fact[] }): ReactNode {
  if (facts.length === 0) return null;
  return (
    <>
      <h3 className="eyebrow">{title}</h3>
      <dl className="facts">
        {facts.map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd className={value ? 'mono' : 'mono muted'}>{value || '–'}</dd>
          </Fragment>
        ))}
      </dl>
    </>
  );
}

export function Properties({
  element,
  tap,
}: {
  element: UiElement;
  tap: ElementDetails['tap'];
}): ReactNode {
  const [x, y, width, height] = element.frame.map(Math.round);
  const isSecret = element.traits.includes('secureTextField');
  const shown = (name: string, value: string | null): Fact => [
    name,
    isSecret && value && (name === 'value' || value === element.entered) ? '••••••••' : value,
  ];
  const facts: Fact[] = [
    ['id', element.identifier],
    ['role', element.role],
    shown('label', element.label),
    shown('value', element.value),
    shown('text', element.text),
    ['traits', element.traits.join(', ')],
    ['accepts', element.accepts],
    ['focused', element.focused ? 'yes' : 'no'],
    ['frame', `${width} × ${height} at ${x}, ${y}`],
  ];
  return (
    <>
      {tap && (
        <p className="tap">
          <StatusIcon status={tap.lands ? 'passed' : 'failed'} />
          {tap.lands ? 'A tap lands.' : 'A tap would not land.'} {tap.explanation}
        </p>
      )}
      <Facts title="Properties" facts={facts} />
      <Facts
        title="Attributes"
        facts={Object.entries(element.attributes).map(([name, value]) => shown(name, value))}
      />
    </>
  );
}
