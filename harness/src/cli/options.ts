import type { Command } from 'commander';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const chartOptions = (command: Command): Command =>
  command
    .option('-f, --values <file>', 'Helm values file (repeatable)', collect)
    .option('--set <key=value>', 'Helm value (repeatable)', collect);

export const outputOptions = (command: Command): Command =>
  command
    .optionsGroup('Output:')
    .option('--json', 'print one JSON document on stdout, and all else on stderr')
    .option('--out <dir>', "the run's folder (default: a new one in .no502/runs)");

export const requestOptions = (command: Command): Command =>
  command
    .optionsGroup('Traffic:')
    .option('--path <path>', 'what to request (default: one that the manifests name)')
    .option('-X, --method <method>', 'default: GET, or POST with a body')
    .option('-H, --header <"name: value">', 'request header (repeatable); its value is never shown', collect)
    .option('--body <text|@file>', 'request body')
    .option('--expect-status <codes>', 'such as 200,404 or 2xx (default: 2xx and 3xx)', collect)
    .option('--expect-body <text>', 'text that each reply must hold')
    .option('--allow-exit-code <codes>', 'exit codes that are clean, beside 0, 130 and 143', collect)
    .option('--protocol <name>', 'http, http2, grpc, websocket or sse')
    .option('--proto <file>', 'the .proto file of the gRPC method in --path')
    .option('--https', 'the pods speak TLS')
    .option('--rate <n>', 'probes a second (default: 300, or what the service can hold)')
    .option('--request-timeout <duration>', 'default: 10s')
    .option('--ready-timeout <duration>', 'how long a pod may take to be ready (default: 2m)')
    .option('--shutdown-metric <name>', 'default: app_shutdown_duration_seconds');

/** The flags that `verify`, `tune`, `run` and `certify` share. Each is a short way to write a field of a scenario. */
export function scenarioOptions(command: Command): Command {
  chartOptions(command.optionsGroup('Workload:'))
    .option('--workload <name>', 'which workload, as name or kind/name')
    .option('--service <name>', 'which Service')
    .option('--port <port>', "only this one of the Service's ports, by number or name")
    .option('--with <manifests>', 'dependencies to apply first (repeatable)', collect)
    .option('--replicas <n>', "default: the manifest's, or its autoscaler's minimum")
    .option('--image <old=new>', 'swap an image (repeatable)', collect)
    .option('--to-image <image>', 'roll to this image instead of restarting')
    .option('--metrics-port <port>', 'where /metrics is (default: the Prometheus annotations)');
  requestOptions(command)
    .option('--exits-only', 'send no traffic, and judge the exits alone')
    .option('--load <n>', 'bulk requests a second through the gateway')
    .option('--lag <duration|preset>', 'routing lag: 4s, ingress-nginx, aws-alb, gke or aws-nlb')
    .option('--url <url>', 'your real ingress, as one more route')
    .option('--repeat <n>', 'apply the faults this many times')
    .optionsGroup('Cluster:')
    .option('--nodes <n>', 'nodes of the kind cluster')
    .option('--context <name>', 'run on this context of your kubeconfig instead of kind')
    .option('-n, --namespace <name>', "a live workload's namespace")
    .option('-y, --yes', 'do not ask before disturbing a live workload')
    .option('--agents <n>', 'spread the load over this many pods')
    .option('--agent-label <key=value>', "label for the agent's pods (repeatable)", collect)
    .option('--agent-image <image>', 'Node 24 image for the agent')
    .option('--agent-patch <file>', "a strategic merge patch for the agent's pod");
  return outputOptions(command).option('--dry-run', 'check the input and say what would be tested, and run nothing');
}

export const containerOptions = (command: Command): Command =>
  command
    .option('--port <port>', "the container's port (default: the one that the image exposes)")
    .option('-e, --env <name=value>', 'environment variable (repeatable)', collect);
