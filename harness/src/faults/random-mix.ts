import { hash, randomInt } from 'node:crypto';
import * as z from 'zod';
import { deletePod } from './delete-pod.ts';
import { evict } from './evict.ts';
import { durationSchema, faultKind, type Fault } from './fault.ts';
import { rollback } from './rollback.ts';
import { rollout } from './rollout.ts';
import { scale } from './scale.ts';

/** The graceful faults in the order that `seed` gives, without end. */
export function* faultsOfSeed(seed: number): Generator<Fault, never> {
  const faults = [rollout(), rollback(), deletePod(), evict(), scale()];
  for (let step = 0; ; step++)
    yield faults[hash('sha256', `${seed} ${step}`, 'buffer').readUInt32BE() % faults.length]!;
}

const options = z.strictObject({ duration: durationSchema.prefault('1m'), seed: z.int().min(0).optional() });

/** One random graceful fault after another for a time. `seed`, or the scenario's, replays the same ones. */
export const randomMix = faultKind(options, ({ duration, seed: given }) => ({
  name: 'random mix',
  isSeries: true,
  permissions: evict().permissions,
  async run({ timeline, apply, seed = given ?? randomInt(2 ** 31) }) {
    timeline.record('note', {
      text: `The random mix has the seed ${seed}. Replay it with --seed ${seed}.`,
      announce: true,
    });
    const endsAt = timeline.now() + duration;
    for (const fault of faultsOfSeed(seed)) {
      await apply(fault);
      if (timeline.now() >= endsAt) return;
    }
  },
}));
