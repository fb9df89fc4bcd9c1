import * as z from 'zod';
import { steadyRoutes } from '../../wire/routes.ts';
import { causeIds } from '../diagnosis/index.ts';
import {
  countSchema as count,
  durationSchema as duration,
  writtenDuration,
  type Fault,
  type FaultKind,
} from '../faults/fault.ts';
import * as builtInFaults from '../faults/index.ts';
import { lagPresets, parseLag } from '../manifests/lag.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { policySchema } from './policy-schema.ts';

/** Says what is wrong, or nothing when all is well. */
export type Check = (timeline: Timeline) => string | undefined;

/** A port on this machine's loopback that leads to the ledger's Service, for a client of your own. */
export interface Tunnel {
  host: string;
  port: number;
}

/** Makes the write with `key`. It counts as acknowledged unless this throws. */
export type LedgerWriter = (key: string, tunnel: Tunnel) => unknown;

/** How many times the write with `key` took effect. `get` asks the service, from inside the cluster. */
export type LedgerReader = (
  key: string,
  get: (path: string) => Promise<{ status: number; body: string }>,
  tunnel: Tunnel,
) => number | Promise<number>;

const text = z.string().min(1);
const texts = z.array(text).default([]);
const oneOrMore = z.union([text.transform((one) => [one]), z.array(text)]).default([]);
const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const rate = z.number().positive().max(100_000);
const port = z.int().min(1).max(65_535);
const path = z.string().regex(/^\/[^\r\n]*$/, 'a path starts with /');
const code = <T>(what: string) => z.custom<T>((value) => typeof value === 'function', `expected ${what}`);

const serviceName = z.string().regex(/^[a-z][a-z\d-]*(:[a-z\d-]+)?$/, 'expected the name of a Service, or name:port');

const request = z.strictObject({
  protocol: z
    .enum(['http', 'http2', 'grpc', 'websocket', 'sse'])
    .optional()
    .describe('By default, what the port says, or else http'),
  method: z
    .string()
    .regex(/^[A-Za-z]+$/, 'expected a method, such as POST')
    .optional()
    .describe('GET, or POST with a body'),
  path: path.optional().describe('By default, one from the manifests. For gRPC, /package.Service/Method'),
  headers: z
    .record(
      z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/),
      scalar.pipe(z.string().regex(/^[\t -~\u0080-\u00FF]*$/, 'a header value is one line of Latin-1')),
    )
    .default({}),
  body: z.json().optional().describe('Text, or a value that is sent as JSON. {{key}} is unique to each request'),
  proto: text.optional().describe('The .proto file that defines the gRPC method'),
  expectStatus: z.array(z.int().min(100).max(599)).min(1).optional().describe('By default, 2xx and 3xx'),
  expectBody: text.optional().describe('Text that each reply must hold'),
  weight: z.number().positive().optional().describe('Its share of the rate; by default 1'),
  rate: rate.optional().describe('Requests a second, in place of a weight'),
});

export const targetFields = z.strictObject({
  manifests: texts.describe('Files, folders, kustomize folders or Helm charts'),
  from: oneOrMore.describe('The version to upgrade from: manifests, or git:REF for the same paths at that commit'),
  fromValues: texts.describe("The old version's Helm values files, if they differ"),
  fromSet: texts.describe("The old version's Helm values, if they differ"),
  watch: oneOrMore.describe('Live Services, whose pods are followed through a deploy of your own'),
  live: text.optional().describe('A running workload, as deployment/web, in place of manifests'),
  namespace: text.optional().describe("The live workload's namespace"),
  with: texts.describe('Dependencies: applied first, waited for and never disturbed'),
  values: texts.describe('Helm values files'),
  set: texts.describe('Helm values, as key=value'),
  exclude: texts.describe('Globs of files to leave out of a folder'),
  workload: oneOrMore.describe('By default, every workload is tested'),
  without: oneOrMore.describe('Workloads that are not even deployed'),
  service: text.optional(),
  port: z.union([port, text]).optional(),
  https: z.boolean().optional(),
  replicas: count.max(500).optional(),
  images: z.record(text, text).default({}).describe('Images to swap, from old to new'),
  patch: z.record(z.string(), z.unknown()).optional().describe('A strategic merge patch for the workload'),
  shutdownMetric: z
    .string()
    .regex(/^[A-Za-z_:][\w:]*$/, 'expected the name of a metric')
    .default('app_shutdown_duration_seconds'),
  metricsPort: port.optional(),
});

const target = targetFields.refine(
  ({ manifests, live, watch }) => [manifests[0], live, watch[0]].filter(Boolean).length === 1,
  'give one of `manifests`, `live` and `watch`',
);

const faultKinds: Record<string, FaultKind> = builtInFaults as never;

/** A fault in YAML: its name, or its name with its options. */
export const writtenFault = z.union([
  z.enum(Object.keys(faultKinds)),
  ...Object.entries(faultKinds).map(([name, { options }]) => z.strictObject({ [name]: options })),
]);

/** One union would answer a mistake with the complaints of every branch, so the branch is chosen first. */
export const fault = z.custom<Fault | string | Record<string, unknown>>().transform((given, context): Fault => {
  if (typeof (given as Fault | null)?.run === 'function' && typeof (given as Fault).name === 'string')
    return given as Fault;
  const entries = typeof given === 'string' ? [[given, {}]] : Object.entries(given ?? {});
  const [name = '', options] = entries[0] ?? [];
  if (entries.length !== 1 || !Object.hasOwn(faultKinds, name as string)) {
    context.addIssue(`expected one of the faults ${Object.keys(faultKinds).join(', ')}`);
    return z.NEVER;
  }
  const kind = faultKinds[name as string]!;
  const issues = kind.options.safeParse(options ?? {}).error?.issues ?? [];
  for (const issue of issues) context.addIssue({ ...issue, path: [name as string, ...issue.path] });
  return issues.length > 0 ? z.NEVER : kind(options ?? {});
});

const lag = writtenDuration
  .transform((given, context) => {
    const ms = parseLag(given);
    if (ms === undefined)
      context.addIssue(`"${given}" is neither a duration nor one of ${Object.keys(lagPresets).join(', ')}`);
    return ms ?? z.NEVER;
  })
  .pipe(z.number().max(3_600_000, 'a lag is at most an hour'));

const timeout = duration.pipe(z.number().positive().max(86_400_000));

export const scenarioSchema = z.strictObject({
  $schema: z.string().optional(),
  name: text.optional().describe("By default, the file's name or the workload's"),
  description: z.string().optional(),
  target,
  traffic: z
    .array(
      request.extend({ workload: text.optional().describe("By default, the one at the application's front door") }),
    )
    .min(1)
    .prefault([{}]),
  login: request
    .pick({ method: true, path: true, headers: true, body: true })
    .extend({
      service: serviceName.optional().describe("By default, the workload's own"),
      url: z
        .url({ protocol: /^https?$/ })
        .optional()
        .describe('In place of `service` and `path`'),
      every: timeout.optional().describe('How often to log in again, if the reply does not say when it expires'),
    })
    .refine(({ path, url }) => (path === undefined) !== (url === undefined), 'give either `path` or `url`')
    .optional()
    .describe('One request before the load. The traffic can use {{login.FIELD}} of its reply, and {{cookies}}'),
  routes: z.array(z.enum(steadyRoutes)).min(1).optional().describe('By default all, and `url` if there is one'),
  rate: rate
    .optional()
    .describe('Probes a second on all routes together; by default 300, or less if the service cannot hold that'),
  ease: z
    .boolean()
    .optional()
    .describe('Slow a route down while its replies are overdue; by default only with no `rate`'),
  load: z.int().min(0).max(100_000).default(0).describe('Bulk requests a second through the gateway'),
  lag: lag.optional().describe('How long the gateway keeps sending to a deleted pod'),
  policy: policySchema.prefault({}).describe('What lint, tune and the fixes ask for; by default, the standard'),
  url: z
    .url({ protocol: /^https?$/ })
    .optional()
    .describe('The real ingress, as one more route'),
  faults: z.array(fault).min(1).prefault(['rollout', 'deletePod']),
  toImage: text.optional().describe('The image that the first rollout goes to. With no rollout, one is added first'),
  failFast: z.boolean().default(false).describe('Stop at the first proven failure and its cause'),
  seed: z.int().min(0).optional().describe('Replays a random mix'),
  exitsOnly: z.boolean().default(false).describe('Send no traffic, and judge the exits alone'),
  allowExitCodes: z
    .array(z.int().min(1).max(255))
    .default([])
    .describe('Exit codes that are clean, beside 0, 130 and 143'),
  repeat: count.max(10_000).default(1).describe('How many times the faults are applied'),
  limits: z
    .strictObject({ shutdown: duration.optional(), headroom: duration.optional(), p99: duration.optional() })
    .default({}),
  expect: z
    .strictObject({
      cause: z
        .enum(causeIds)
        .exclude(['unhealthy-baseline', 'expectation-unmet', 'regression', 'environment', 'missing-evidence']),
    })
    .optional()
    .describe('Pass only on a failure with this cause first'),
  checks: z.record(text, code<Check>('a function of the timeline')).default({}).describe('In TypeScript only'),
  ledger: z
    .strictObject({
      service: serviceName
        .optional()
        .describe("The Service that takes the writes and the reads, if not the workload's own"),
      write: z.union([
        code<LedgerWriter>('a request or a function'),
        request.refine(
          (write) => JSON.stringify(write).includes('{{key}}'),
          'put {{key}} in its path, a header or its body',
        ),
      ]),
      read: z.union([path.includes('{{key}}'), code<LedgerReader>('a path with {{key}}, or a function')]),
      within: timeout.prefault('15s').describe('How long a write may take to show'),
      close: code<() => unknown>('a function').optional().describe('In TypeScript only: closes your own client'),
    })
    .refine(
      ({ write, service }) => typeof write !== 'function' || service,
      'a `write` that is a function needs `service`',
    )
    .optional(),
  secrets: z.array(z.string()).default([]).describe('Values to keep out of every output. Those of ${NAME} are added'),
  requestTimeout: timeout.prefault('10s'),
  readyTimeout: timeout.prefault('2m'),
  nodes: count.max(10).default(1).describe('Nodes of the kind cluster'),
  agents: z
    .strictObject({
      count: count.max(50).default(1),
      labels: z.record(text, scalar).default({}),
      image: text.optional(),
      patch: z.record(z.string(), z.unknown()).optional().describe("A strategic merge patch for the agent's pod"),
    })
    .prefault({}),
});

/** A scenario as it is written, in TypeScript or YAML. */
export type Scenario = z.input<typeof scenarioSchema>;
export type ParsedScenario = z.output<typeof scenarioSchema> & {
  /** Its requests were written for a whole project, of which the manifests are a part. */
  mayNameAbsentWorkloads?: boolean;
};
export type Login = NonNullable<ParsedScenario['login']>;
export type Ledger = NonNullable<ParsedScenario['ledger']>;
export type Traffic = z.output<typeof request>;
