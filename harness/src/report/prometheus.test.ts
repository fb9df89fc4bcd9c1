import { expect, test } from 'vitest';
import { toPrometheus } from './prometheus.ts';
import { failing, passing, runOf } from './testing/runs.ts';

const linesOf = (...scenarios) => toPrometheus(runOf(...scenarios).result).split('\n');

test('gives the verdict and the durations', () => {
  expect(linesOf(failing())).toEqual(
    expect.arrayContaining([
      '# TYPE no502_pod_shutdown_seconds gauge',
      'no502_verdict{scenario="web",verdict="pass"} 0',
      'no502_verdict{scenario="web",verdict="fail"} 1',
      'no502_run_duration_seconds{scenario="web"} 65',
      'no502_requests_failed{scenario="web"} 90',
      'no502_pod_shutdown_seconds{scenario="web",pod="web-0",shutdown="1",fault="delete web",source="log"} 1',
    ]),
  );
});

test('a label stays on its line and in its quotes', () => {
  expect(linesOf(passing({ name: 'a"} 1\n\\' }))).toContain('no502_pods_killed{scenario="a\\"} 1\\n\\\\"} 0');
});

test('names that repeat still give a series each', () => {
  const entries = passing().map((entry) => (entry.kind === 'pod' ? { ...entry, name: 'web-0' } : entry));
  const series = linesOf(entries, entries).flatMap((line) => /^no502_pod_shutdown.*\}/.exec(line) ?? []);
  expect(new Set(series).size).toBe(6);
});

test('what was not measured has no series', () => {
  expect(linesOf(passing().slice(0, 1)).join('\n')).not.toMatch(/^no502_survivable|undefined|NaN/m);
});
