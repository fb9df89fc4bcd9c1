import { expect, test } from 'vitest';
import { parseExit } from './exit-times.ts';

const line = (topic, id) =>
  `2027-01-04 17:00:00.3 +0000 UTC k8s.io ${topic} {"container_id":"c1","id":"${id}","pid":7,"exited_at":{"seconds":1799082000,"nanos":250000000}}`;

test.for([
  ["a container's end", line('/tasks/exit', 'c1'), { id: 'c1', at: new Date(1_799_082_000_250) }],
  ["a hook's end", line('/tasks/exit', 'hook'), undefined],
  ['another event', line('/tasks/delete', 'c1'), undefined],
])('%s is read', ([, text, exit]) => expect(parseExit(text)).toEqual(exit));
