import { dirname } from 'node:path';
import { readTrendFile } from '../../report/trend-file.ts';
import { isEarlierRun, sampleOf, type Sample } from '../../result/regression.ts';
import { messageOf } from '../../support/errors.ts';
import type { Some } from '../../support/lists.ts';
import { byApplication, identify, isFolder, judgeTogether, timelinesUnder, type Stored } from './stored.ts';

async function samplesOf(group: Some<Stored>): Promise<Sample[]> {
  const summed = readTrendFile(dirname(group[0].file));
  const known = group.map(({ run }) =>
    summed.find(({ name, startedAt }) => name === run.name && startedAt === run.startedAt),
  );
  if (known.every((each) => each !== undefined)) return known.flatMap(({ sample }) => sample ?? []);
  return (await judgeTogether(group)).flatMap((findings) => sampleOf(findings) ?? []);
}

/**
 * The samples of the earlier runs of the `current` scenarios. One damaged run must not stop every later comparison with
 * its folder, so it is a note unless it is all there is.
 */
export async function readEarlier(against: string, current: Stored[]): Promise<{ samples: Sample[]; notes: string[] }> {
  const files = isFolder(against) ? timelinesUnder(against) : [against];
  const { stored, errors } = await identify(files);
  const wanted = stored.filter((other) => current.some(({ run }) => isEarlierRun(other.run, run)));
  const samples: Sample[] = [];
  for (const group of byApplication(wanted)) {
    try {
      samples.push(...(await samplesOf(group)));
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0 && errors.length === files.length) throw errors[0];
  return { samples, notes: errors.map((error) => `Left out of the comparison: ${messageOf(error)}`) };
}
