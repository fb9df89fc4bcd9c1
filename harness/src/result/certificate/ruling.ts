import type { Coverage, ScenarioResult, Verdict } from '../result.ts';
import type { RuleAnswer } from './index.ts';

/** Whether this cluster showed the harness what it must be able to see. */
export interface Controls {
  saw502: boolean;
  sawSigkill: boolean;
  sawCut: boolean;
}

export const controlNames = { saw502: 'a 502', sawSigkill: 'a SIGKILL', sawCut: 'a cut request' };

interface Grounds {
  results: Pick<ScenarioResult, 'name' | 'verdict' | 'causes'>[];
  rules: RuleAnswer[];
  controls: Controls;
  drain: Coverage['drain'];
}

/** A certificate's verdict, and each reason why it is refused. */
export function rulingOn({ results, rules, controls, drain }: Grounds): { verdict: Verdict; reasons: string[] } {
  const runs = (wanted: Verdict, verb: string): string[] =>
    results
      .filter(({ verdict }) => verdict === wanted)
      .map(({ name, causes }) => `The run "${name}" ${verb}: ${causes[0]?.id}.`);
  const failures = [
    ...runs('fail', 'failed'),
    ...rules.filter(({ status }) => status === 'failed').map(({ id, asks }) => `It breaks the rule ${id}: ${asks}.`),
  ];
  const doubts = [
    ...runs('inconclusive', 'is inconclusive'),
    ...Object.entries(controlNames).flatMap(([key, name]) =>
      controls[key as keyof Controls]
        ? []
        : `The control that must show ${name} did not, so one could have been missed.`,
    ),
    ...(drain === 'proven' || failures.length > 0
      ? []
      : ['Not every shutdown met a request in flight. Name a slower one with --path.']),
  ];
  return {
    verdict: failures.length > 0 ? 'fail' : doubts.length > 0 ? 'inconclusive' : 'pass',
    reasons: [...failures, ...doubts],
  };
}
