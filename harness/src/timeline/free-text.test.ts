import { expect, test } from 'vitest';
import { Recording } from './timeline.ts';

const recording = () => new Recording((text) => text.replaceAll('hunter22', '[redacted]'));

test.for([
  ['note', 'text'],
  ['halt', 'reason'],
  ['gap', 'reason'],
  ['undoFailed', 'reason'],
  ['event', 'message'],
  ['log', 'line'],
  ['check', 'problem'],
])('a secret in a %s reaches no listener', ([kind, field]) => {
  const [timeline, heard] = [recording(), []];
  timeline.listen((entry) => heard.push(entry[field]));
  timeline.record(kind, { [field]: 'it is hunter22' });
  expect(heard).toEqual(['it is [redacted]']);
});

test('a long line is cut only once it is redacted', () => {
  const timeline = recording();
  timeline.record('log', { line: `${'.'.repeat(1995)}hunter22` });
  expect(timeline.last('log').line).toMatch(/^\.+\[reda$/);
});
