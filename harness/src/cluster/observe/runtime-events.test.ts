import { expect, test } from 'vitest';
import { parseRuntimeEvent } from './runtime-events.ts';

const line = (topic, id) =>
  `2027-01-04 17:00:00.3 +0000 UTC k8s.io ${topic} {"container_id":"c1","id":"${id}","pid":7,"exited_at":{"seconds":1799082000,"nanos":250000000}}`;

test.for([
  ["a container's end", line('/tasks/exit', 'c1'), { kind: 'exited', id: 'c1', at: new Date(1_799_082_000_250) }],
  ["a hook's end", line('/tasks/exit', 'hook'), undefined],
  [
    'a signal',
    'time="2027-01-04T17:00:00.790493193Z" level=info msg="Stop container \\"c1\\" with signal terminated"',
    { kind: 'signalled', id: 'c1', at: new Date(1_799_082_000_790) },
  ],
  ['another event', line('/tasks/delete', 'c1'), undefined],
])('%s is read', ([, text, exit]) => expect(parseRuntimeEvent(text)).toEqual(exit));
