import { readFileSync } from 'node:fs';
import { isRecord } from '../manifests/fields.ts';
import { parseYaml } from '../manifests/read/yaml.ts';
import type { Path } from '../manifests/types.ts';
import { parseScenario } from '../scenario/parse.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError, messageOf } from '../support/errors.ts';

type Lists =
  | 'values'
  | 'set'
  | 'with'
  | 'image'
  | 'header'
  | 'expectStatus'
  | 'allowExitCode'
  | 'agentLabel'
  | 'env'
  | 'workload'
  | 'without'
  | 'exclude'
  | 'from'
  | 'fromValues'
  | 'fromSet';
type Switches = 'apply' | 'json' | 'https' | 'yes' | 'list' | 'dryRun' | 'exitsOnly' | 'failFast';

/** Flags as commander gives them. */
export type Flags = Partial<Record<Lists, string[]> & Record<Switches, boolean> & Record<Texts, string>>;

// oxfmt-ignore
type Texts =
  | 'out' | 'service' | 'port' | 'replicas' | 'toImage' | 'metricsPort' | 'path' | 'method' | 'body' | 'protocol'
  | 'proto' | 'rate' | 'requestTimeout' | 'readyTimeout' | 'shutdownMetric' | 'load' | 'lag' | 'url' | 'repeat' | 'nodes'
  | 'context' | 'namespace' | 'agents' | 'agentImage' | 'filter' | 'jobs' | 'shard' | 'seed' | 'write' | 'grace' | 'readyPath'
  | 'expectBody' | 'agentPatch' | 'routes' | 'for';

/** What is no number stays text, for the schema to refuse. */
const numeric = (text: string | undefined): number | string | undefined =>
  /^-?\d+(\.\d+)?$/.test(text ?? '') ? Number(text) : text;

export function pairs(
  flag: string,
  given: string[] | undefined,
  separator: string,
): Record<string, string> | undefined {
  const split = (pair: string): [string, string] => {
    const index = pair.indexOf(separator);
    if (index < 1) throw new InputError(`${flag} takes a name, "${separator}" and a value.`);
    return [pair.slice(0, index).trim(), pair.slice(index + 1).trim()];
  };
  return given && Object.fromEntries(given.map(split));
}

const itemsOf = (list: string): string[] => list.split(/\s*,\s*/);

const statuses = (text: string) =>
  /^[1-5]xx$/i.test(text) ? Array.from({ length: 100 }, (_, index) => Number(text[0]) * 100 + index) : numeric(text);

function readFile(flag: string, file: string): string {
  try {
    return readFileSync(file, 'utf8');
  } catch (cause) {
    throw new InputError(`${flag}: ${messageOf(cause)}.`, { cause });
  }
}

function defined(fields: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

/** Flags that say where to send replace the traffic. The others, such as a header, apply to each of its requests. */
function trafficWith(traffic: unknown, request: Record<string, unknown>): unknown {
  if (Object.keys(request).length === 0) return traffic;
  if (!Array.isArray(traffic) || ['path', 'protocol', 'proto'].some((field) => field in request))
    return [
      request,
      ...(Array.isArray(traffic) ? (traffic as unknown[]).filter((each) => isRecord(each) && each.workload) : []),
    ];
  return traffic.map((each: unknown) =>
    isRecord(each)
      ? { ...each, ...request, headers: { ...(each.headers as object), ...(request.headers as object) } }
      : each,
  );
}

/** A scenario with the fields that the flags set laid over it. */
export function withFlags(scenario: unknown, flags: Flags): unknown {
  if (!isRecord(scenario)) return scenario;
  const { workload, service, namespace, values, set, https, shutdownMetric, path, method, protocol, proto, lag, url } =
    flags;
  const request = defined({
    protocol,
    proto,
    method,
    path,
    headers: pairs('--header', flags.header, ':'),
    body: flags.body?.startsWith('@') ? readFile('--body', flags.body.slice(1)) : flags.body,
    expectStatus: flags.expectStatus?.flatMap(itemsOf).flatMap(statuses),
    expectBody: flags.expectBody,
  });
  const over = (base: unknown, fields: Record<string, unknown>): unknown =>
    base === undefined || isRecord(base) ? { ...base, ...defined(fields) } : base;
  return over(scenario, {
    target: over(scenario.target, {
      workload,
      service,
      namespace,
      values,
      set,
      https,
      shutdownMetric,
      with: flags.with,
      without: flags.without,
      exclude: flags.exclude,
      from: flags.from,
      fromValues: flags.fromValues,
      fromSet: flags.fromSet,
      port: numeric(flags.port),
      replicas: numeric(flags.replicas),
      metricsPort: numeric(flags.metricsPort),
      images: pairs('--image', flags.image, '='),
    }),
    traffic: trafficWith(scenario.traffic, request),
    toImage: flags.toImage,
    exitsOnly: flags.exitsOnly,
    failFast: flags.failFast,
    seed: numeric(flags.seed),
    routes: flags.routes === undefined ? undefined : itemsOf(flags.routes),
    allowExitCodes: flags.allowExitCode?.flatMap(itemsOf).map(numeric),
    lag,
    url,
    rate: numeric(flags.rate),
    ease: flags.rate === undefined ? undefined : false,
    load: numeric(flags.load),
    repeat: numeric(flags.repeat),
    nodes: numeric(flags.nodes),
    requestTimeout: flags.requestTimeout,
    readyTimeout: flags.readyTimeout,
    agents: over(scenario.agents, {
      count: numeric(flags.agents),
      labels: pairs('--agent-label', flags.agentLabel, '='),
      image: flags.agentImage,
      patch:
        flags.agentPatch && (parseYaml(readFile('--agent-patch', flags.agentPatch), flags.agentPatch)[0]?.value ?? {}),
    }),
  });
}

const flagsByField: Record<string, string> = {
  allowExitCodes: 'allow-exit-code',
  headers: 'header',
  images: 'image',
  count: 'agents',
  labels: 'agent-label',
  image: 'agent-image',
  patch: 'agent-patch',
};

function flagOf(path: Path): string {
  const field = String(
    path.find((step) => typeof step === 'string' && !['target', 'traffic', 'agents'].includes(step)),
  );
  return `--${flagsByField[field] ?? field.replaceAll(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** The scenario that flags write, over `settings` that are known to be sound. A mistake names the flag. */
export const scenarioOfFlags = (target: object, flags: Flags, settings: object = {}): ParsedScenario =>
  parseScenario(withFlags({ ...settings, target }, flags), flagOf);

export function wholeNumber(flag: string, text: string, least = 1): number {
  if (!/^\d+$/.test(text) || Number(text) < least)
    throw new InputError(`${flag}: expected a whole number from ${least} up, not "${text}".`);
  return Number(text);
}
