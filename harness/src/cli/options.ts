import type { Command } from 'commander';

const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export const inputOptions = (command: Command): Command =>
  command
    .option('--exclude <glob>', 'leave these files of a folder out (repeatable)', collect)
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
  inputOptions(command.optionsGroup('Workload:'))
    .option('--workload <name>', 'test only this workload, as name or kind/name (repeatable)', collect)
    .option('--without <name>', 'do not even deploy this workload (repeatable)', collect)
    .option('--from <path|git:REF>', 'deploy this old version first, and upgrade it under load', collect)
    .option('--from-values <file>', "the old version's Helm values file (repeatable)", collect)
    .option('--from-set <key=value>', "the old version's Helm value (repeatable)", collect)
    .option('--service <name>', 'which Service')
    .option('--port <port>', "only this one of the Service's ports, by number or name")
    .option('--with <manifests>', 'dependencies to apply first (repeatable)', collect)
    .option('--replicas <n>', "default: the manifest's, or its autoscaler's minimum")
    .option('--image <old=new>', 'swap an image (repeatable)', collect)
    .option('--to-image <image>', 'roll to this image instead of restarting')
    .option('--metrics-port <port>', 'where /metrics is (default: the Prometheus annotations)');
  routeOptions(requestOptions(command))
    .option('--exits-only', 'send no traffic, and judge the exits alone')
    .option('--load <n>', 'bulk requests a second through the gateway')
    .option('--repeat <n>', 'apply the faults this many times')
    .option('--fail-fast', 'stop at the first proven failure and its cause')
    .optionsGroup('Cluster:')
    .option('--nodes <n>', 'nodes of the kind cluster')
    .option('-y, --yes', 'do not ask before disturbing a live workload')
    .option('--agents <n>', 'spread the load over this many pods');
  return planOptions(contextOptions(command));
}

const planOptions = (command: Command): Command =>
  outputOptions(command).option('--dry-run', 'check the input and show the whole plan, and run nothing');

const routeOptions = (command: Command): Command =>
  command
    .option('--lag <duration|preset>', 'routing lag: 4s, traefik, ingress-nginx, aws-alb, gke or aws-nlb')
    .option('--url <url>', 'your real ingress, as one more route')
    .option('--routes <list>', 'which of new, kept, gateway and url to use (default: all)');

export function watchOptions(command: Command): Command {
  command
    .option('--for <duration>', 'wait this long for a deploy that comes by itself')
    .option('--port <port>', "only this one of the Service's ports, by number or name");
  return planOptions(contextOptions(routeOptions(requestOptions(command)).optionsGroup('Cluster:')));
}

function contextOptions(command: Command): Command {
  return command
    .option('--context <name>', 'run on this context of your kubeconfig instead of kind')
    .option('-n, --namespace <name>', "a live workload's namespace")
    .option('--agent-label <key=value>', "label for the agent's pods (repeatable)", collect)
    .option('--agent-image <image>', 'Node 24 image for the agent')
    .option('--agent-patch <file>', "a strategic merge patch for the agent's pod");
}

export const containerOptions = (command: Command): Command =>
  command
    .option('--port <port>', "the container's port (default: the one that the image exposes)")
    .option('-e, --env <name=value>', 'environment variable (repeatable)', collect);
