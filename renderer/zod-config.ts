import { z } from 'zod';

// The content security policy forbids eval, which zod probes for as soon as a schema is built.
z.config({ jitless: true });
