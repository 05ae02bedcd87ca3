import type { ReactNode } from 'react';
import type { MirrorInput } from '../../core/features/record/studio/calls.ts';
import { takesInput, useStudio } from '../state/studio.ts';
import { Button, type ButtonProps } from '../ui/Button.tsx';
import { send } from './input-queue.ts';

export function InputButton({ input, ...rest }: ButtonProps & { input: MirrorInput }): ReactNode {
  return <Button disabled={!useStudio(takesInput)} onClick={() => send(input)} {...rest} />;
}
