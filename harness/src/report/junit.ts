import XMLBuilder from 'fast-xml-builder';
import type { Result, ScenarioResult } from '../result/result.ts';
import { toSeconds } from '../support/duration.ts';
import { sum } from '../support/numbers.ts';
import { asText } from '../support/text.ts';
import { distinctlyNamed } from './overview.ts';
import { headline } from './summary.ts';
import { formatScenario } from './terminal.ts';

/** XML has no way to write most control characters, half a surrogate pair, or the last two of the first plane. */
const legal = (text: string): string => text.toWellFormed().replaceAll(/[\uFFFE\uFFFF]/g, '\uFFFD');

function testCase(scenario: ScenarioResult, name: string): object {
  const { verdict, causes, seconds } = scenario;
  const text = formatScenario(scenario);
  const problem = {
    '@_type': causes[0]?.id ?? verdict,
    '@_message': asText(causes[0]?.evidence ?? headline(scenario)),
    '#text': text,
  };
  const outcomes = { pass: { 'system-out': text }, fail: { failure: problem }, inconclusive: { error: problem } };
  return { '@_name': asText(name), '@_classname': 'no502', '@_time': seconds.total, ...outcomes[verdict] };
}

/** junit.xml: a test for each scenario. An inconclusive one is an error, so that no CI system shows it as passed. */
export function toJunit({ scenarios }: Result): string {
  const count = (wanted: string): number => scenarios.filter(({ verdict }) => verdict === wanted).length;
  const totals = {
    '@_name': 'no502',
    '@_tests': scenarios.length,
    '@_failures': count('fail'),
    '@_errors': count('inconclusive'),
    '@_time': toSeconds(sum(scenarios.map(({ seconds }) => seconds.total * 1000))),
  };
  const testcase = distinctlyNamed(scenarios).map(([name, scenario]) => testCase(scenario, name));
  const builder = new XMLBuilder({ ignoreAttributes: false, suppressBooleanAttributes: false, format: true });
  return legal(
    builder.build({
      '?xml': { '@_version': '1.0', '@_encoding': 'UTF-8' },
      testsuites: { ...totals, testsuite: { ...totals, '@_skipped': 0, testcase } },
    }),
  );
}
