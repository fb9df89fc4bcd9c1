import { setTimeout as sleep } from 'node:timers/promises';
import { plainGet, type Address, type Plan } from '../../../wire/plan.ts';
import { startContainer, type Container, type ContainerOptions } from '../../cluster/provision/container.ts';
import { endedBadly, marksOf } from '../../diagnosis/log-marks.ts';
import { aimAt, aimLeadMs, aimTimes } from '../../traffic/aim.ts';
import { takeBaseline } from '../../traffic/baseline.ts';
import { pacing } from '../../traffic/pacing.ts';
import { pollPlan, pollPods } from '../../traffic/poll.ts';
import { localAgent } from '../../traffic/local-agent.ts';
import { checkFor, draftRequests, isChosenReadiness, type Draft } from '../../traffic/requests.ts';
import { firstSuccess, sustainableRate, Unhealthy } from '../../traffic/warm-up.ts';
import type { ParsedScenario } from '../../scenario/schema.ts';
import type { Recording } from '../../timeline/timeline.ts';
import { makeRunFolder, timelineFile } from '../../run/folder.ts';
import { recordHalt } from '../../run/halt.ts';
import { redactor } from '../../run/redact.ts';
import { inCommand, inHeader, inScenario } from '../../run/secrets.ts';
import { conclude, recordStored, type Run, type RunOptions } from '../../run/suite.ts';

export interface Preflight extends ContainerOptions {
  graceMs: number;
  readyPath?: string;
  /** Its traffic and timeouts. */
  scenario: ParsedScenario;
}

const readyPaths = ['/health/ready', '/readyz', '/ready', '/actuator/health/readiness'];
/** A first process with no handler cannot react, so there is no shutdown to wait for. */
const deafGraceMs = 2000;
const pod = 'container';

/** Checks one container's drain with Docker alone, on the same probes, timeline and checks as a cluster run. */
export async function preflight(given: Preflight, options: RunOptions & { signal: AbortSignal }): Promise<Run> {
  const { image, scenario, env } = given;
  const requests = await draftRequests(scenario, {
    paths: ['/', ...(given.readyPath ? [given.readyPath] : readyPaths)],
  });
  const redact = redactor([
    ...inScenario(scenario),
    ...Object.values(env).flatMap(inHeader),
    ...inCommand(given.command),
  ]);
  const folder = makeRunFolder(options.out, `preflight-${image}`);
  const timelines = await recordStored(
    { name: image, redact },
    [{ name: image, file: timelineFile(folder, image, 0, 1) }],
    options,
    async ([recorded], report) => {
      const { timeline } = recorded!;
      const places = { spec: image, pod: image, containers: {} };
      timeline.record('workload', {
        type: 'Container',
        name: image,
        strategy: '',
        hasService: false,
        standalone: true,
        serving: pod,
        runs: [image, given.command[0]].join(' ').trim(),
        places,
      });
      timeline.record('settings', { lagMs: 0, limits: {}, allowedExitCodes: scenario.allowExitCodes });
      try {
        report('starting the container');
        await using container = await startContainer(given, options.signal);
        await exercise(container, given, requests, timeline, options.signal, report).catch((error: unknown) =>
          recordHalt(error, timeline, options.signal),
        );
        const wentWrong = timeline.last('halt') || endedBadly(timeline.pods.get(pod)?.exits.get(pod));
        for (const { stamp, line } of await container.logs()) {
          const kept = wentWrong ? line : marksOf(line);
          if (kept) timeline.record('log', { pod, container: pod, line: kept }, timeline.timeOf(stamp));
        }
        timeline.record('end', {});
      } catch (error) {
        recordHalt(error, timeline, options.signal);
      }
    },
  );
  return conclude(timelines, folder);
}

async function exercise(
  container: Container,
  given: Preflight,
  drafts: Draft[],
  timeline: Recording,
  interrupt: AbortSignal,
  report: (step: string) => void,
): Promise<void> {
  const { image, scenario, readyPath } = given;
  const address: Address = { ...container.address, tls: scenario.target.https ?? false };
  timeline.record('container', { pod, step: 'started', image, host: address.host });
  using agent = localAgent(timeline);
  const crash = new AbortController();
  const signal = AbortSignal.any([interrupt, crash.signal]);
  void container.exited.then(
    ({ code }) =>
      timeline.last('fault') ?? crash.abort(new Unhealthy(`The container exited with ${code} before any signal.`)),
  );

  const { requestTimeout: timeoutMs, readyTimeout: patienceMs } = scenario;
  const warming = { agent, timeoutMs, patienceMs, keyPrefix: 'warm', mostRate: 200, signal };
  const request = await firstSuccess(warming, image, address, drafts[0]!).catch((error: unknown) =>
    Promise.reject(crash.signal.reason ?? error),
  );
  const candidates = readyPath ? [readyPath] : request.protocol === 'http' ? readyPaths : [];
  const [replies, rate, before] = await Promise.all([
    agent.call(
      'ask',
      address,
      candidates.map((path) => plainGet(path)),
      timeoutMs,
    ),
    scenario.rate ?? (request.restMs > 400 ? 20 : sustainableRate(warming, address, [request], 1)),
    container.firstProcess(),
  ]);
  const path = readyPath ?? candidates.find((_, index) => replies[index]?.status === 200);
  const readiness = path === undefined ? undefined : { ...address, path };
  const serving = { container: pod, port: address.port, tls: address.tls, protocol: 'http' } as const;
  timeline.record('container', { pod, step: 'serving' });
  await agent.call('route', 0, [{ pod, ip: address.host }]);
  using _polling = pollPods(agent, timeline, pollPlan({ serving, readiness }, scenario.target, drafts));

  const hints = { serving, readiness, paths: [] };
  const requests = [{ ...request, readiness: isChosenReadiness(drafts[0]!, request, hints) }];
  const isLowered = rate < warming.mostRate;
  const plan: Plan = {
    routes: ['kept'],
    rate,
    aimIntervalMs: pacing(requests, { rate, pods: 1, mayEase: scenario.rate === undefined, isLowered, timeoutMs })
      .aimIntervalMs,
    bulkRate: 0,
    requests,
    check: checkFor(requests, hints),
    keyPrefix: 'key',
    podPort: address.port,
    tls: address.tls,
    service: address,
    standalone: true,
    lagMs: 0,
    timeoutMs,
  };
  try {
    await takeBaseline({ timeline, signal }, [agent], plan, new Map([[address.port, String(container.port)]]), 1);
    const deaf = before?.handlesSignal === false;
    const graceMs = deaf ? Math.min(deafGraceMs, given.graceMs) : given.graceMs;
    if (graceMs < given.graceMs)
      timeline.record('note', {
        text: 'The grace period was cut short, since the first process has no handler for the signal.',
      });
    report('stopping it');
    const [signalAt, graceSeconds] = [timeline.now() + aimLeadMs, Math.ceil(graceMs / 1000)];
    await aimAt(agent, { pod, ip: address.host }, aimTimes(signalAt, signalAt, -Infinity, signalAt + graceMs));
    await sleep(aimLeadMs, undefined, { signal });
    timeline.record('fault', { name: 'stop signal' });
    await agent.call('route', 0, []);
    timeline.record('container', { pod, step: 'signalled', graceSeconds });
    if (deaf) timeline.record('process', { pod, container: pod, ...before }, timeline.now() + 1);
    const { stamp, ...exit } = await container.stop(graceSeconds);
    const finishedAt = timeline.timeOf(stamp);
    timeline.record('exited', { pod, container: pod }, finishedAt);
    timeline.record('container', { pod, step: 'exited', exit: { ...exit, finishedAt } });
    timeline.record('settled', {});
    const turned = timeline.pods.get(pod)?.observations.ready?.some(({ value }) => Number(value) >= 400);
    const text = path
      ? `Readiness (${path}) ${turned ? 'turned' : 'was not seen to turn'} before the container stopped listening.`
      : 'No readiness endpoint answered. Name it with --ready-path.';
    timeline.record('note', { text });
  } finally {
    await agent.call('stop');
  }
}
