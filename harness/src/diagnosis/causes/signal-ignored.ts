import type { Explainer } from '../cause.ts';
import { killsReadAs } from '../kills.ts';
import { recipeFor } from '../wording.ts';

export const signalIgnored: Explainer = (findings) =>
  killsReadAs('ignored', findings).map(({ atDeadline, sign, place }) => ({
    evidence: `${atDeadline}: ${sign}.`,
    fix: `${place}: have the program handle SIGTERM, finish its work and exit. If a shell or a wrapper starts it, make it the first process, with an exec-form command or \`exec\` on the script's last line.\n${recipeFor(findings)}`,
  }));
