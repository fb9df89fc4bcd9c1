import { summarize } from '../../analysis/requests.ts';
import { plural } from '../../support/text.ts';
import { onPorts, whenBlamed } from '../traffic.ts';

export const versionMismatch = whenBlamed('version-mismatch', ({ failures }, facts) => ({
  evidence: `${plural(new Set(failures.flatMap(({ pod }) => pod ?? [])).size, 'new pod')} never served a request${onPorts(failures, facts)} that the old ones did (${summarize(failures)}).`,
  fix: 'Old and new pods take the same traffic during a rollout. Have the new version go on serving what the old one did, its hashed assets included, for one more release.',
}));
