import { basename } from 'node:path';
import * as z from 'zod';
import { durationSchema, faultKind } from './fault.ts';

/** Runs the user's own deploy, as given and with no shell. */
export const command = faultKind(z.array(z.string()).min(1), (words) => ({
  // Its arguments may hold secrets.
  name: `command ${basename(words[0] ?? '')}`,
  type: 'command',
  runs: 'once',
  command: words,
  run: ({ runCommand }) => runCommand(words),
}));

/** Waits for a deploy that comes by itself, as under GitOps. */
export const awaitDeploy = faultKind(z.strictObject({ duration: durationSchema }), ({ duration }) => ({
  name: 'waiting for a deploy',
  type: 'command',
  runs: 'once',
  run: ({ hold }) => hold(duration),
}));
