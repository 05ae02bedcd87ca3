import type { Exchange } from '../../../language/steps/requests.ts';
import type {
  HttpArgs,
  MessageArgs,
  NegativeArgs,
  PublishArgs,
  ReplayArgs,
  ToolArgs,
} from './fields.ts';

/** A step's work on the API. */
export interface ApiServices {
  http(args: HttpArgs): Promise<void>;
  negative(args: NegativeArgs): Promise<void>;
  replay(args: ReplayArgs): Promise<void>;
  publish(args: PublishArgs): Promise<void>;
  tool(args: ToolArgs): Promise<void>;
  /** These two give what is amiss, if anything is. */
  message(args: MessageArgs): Promise<string | undefined>;
  drift(ignore: string[]): Promise<string | undefined>;
  breachesIn(exchanges: Exchange[]): Promise<string[]>;
}

declare module '../../../language/steps/services.ts' {
  interface AddOnServices {
    api: ApiServices;
  }
}

export const ON_API = { addOn: 'api', isScreenless: true } as const;
