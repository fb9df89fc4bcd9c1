import { expect, onTestFinished, test } from 'vitest';
import { scene, until } from './testing/plans.ts';
import { httpPod } from './testing/servers.ts';
import { readMetric, PodPoller } from './pod-poller.ts';

test.for([
  ['# HELP took 1\n# TYPE took gauge\ntook 0.25\n', 0.25],
  ['took 1.5e-1 1700000000000\r\n', 0.15],
  ['took{phase="http} 9"} 1\ntook{phase="all"} 2\n', 2],
  ['took_bucket{le="9"} 7\ntook_sum 3\ntook_count 8\ntook_created 1.7e9\n', 3],
  ['took_sum{a="b"} 3 # {trace="c"} 9\n', 3],
  ['  took {a="b"} 4\n', 4],
  ['took{quantile="0.5"} NaN\ntook +Inf\n', undefined],
  ['took_total 1\nmistook 2\n', undefined],
])('reads %j as %s', ([text, value]) => expect(readMetric(text, 'took')).toBe(value));

test('a terminating pod is followed to its end, on connections that are not kept', async () => {
  let draining = false;
  const asked = [];
  const pod = await httpPod(({ url, headers }, reply) => {
    asked.push(headers.connection);
    if (url === '/metrics') reply.end(`took ${Number(draining)}\n`);
    else reply.writeHead(draining ? 503 : 200).end();
  });
  const { host, port } = pod.address;
  const { recorder, all, count } = scene();
  const seen = (of) => all('observation').flatMap((observation) => (observation.of === of ? [observation.value] : []));
  const asks = { ready: { port, tls: false, path: '/ready' }, metric: { port, tls: false, path: '/metrics' } };
  const plan = { port, metricName: 'took', headers: {}, asks };
  const poller = new PodPoller(recorder);
  onTestFinished(() => poller.watch(plan, []));

  poller.watch(plan, [{ pod: 'a', ip: host, closely: true }]);
  await until(() => seen('ready').length > 0 && seen('metric').length > 0 && seen('port').length > 0);
  draining = true;
  await until(() => seen('ready').includes(503) && seen('metric').includes(1));
  pod.server.close();
  await until(() => seen('port').includes('refused') && seen('ready').includes('refused'));

  expect([seen('port')[0], seen('ready').slice(0, 2), seen('metric')]).toEqual(['open', [200, 503], [0, 1]]);
  expect([new Set(asked), count('failed')]).toEqual([new Set(['close']), 0]);
});
