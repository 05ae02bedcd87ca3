import type { ReactNode } from 'react';

export function SectionTitle({
  title,
  children,
}: {
  title: string;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="row section-title">
      <h3 className="eyebrow clip grow">{title}</h3>
      {children}
    </div>
  );
}
