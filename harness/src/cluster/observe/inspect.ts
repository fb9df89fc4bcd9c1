import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { tryProgram } from '../../support/process.ts';
import type { EntryKinds } from '../../timeline/entries.ts';
import { shutdownMention } from '../../timeline/shutdown-log.ts';
import { kubernetes, pathOf, type Api } from '../api/api.ts';

export interface ContainerRef {
  namespace: string;
  pod: string;
  container: string;
}

/** To follow the log to its end, or to read that of the container before its last restart. */
export type LogMode = 'follow' | 'previous';

const linesKept = 20;

export function parseStamped(stamped: string): { stamp: string; line: string } | undefined {
  const [, stamp, line = ''] = /^(\d{4}-\S+) (.*)$/s.exec(stamped) ?? [];
  return stamp === undefined ? undefined : { stamp, line };
}

/** A container's last lines, and its last that speak of a shutdown. */
export async function lastLines(api: Api, { namespace, pod, container }: ContainerRef, mode?: LogMode) {
  const query = new URLSearchParams({
    container,
    ...(mode && { [mode]: 'true' }),
    timestamps: 'true',
    tailLines: '200',
  });
  let kept: { stamp: string; line: string; mentions: boolean }[] = [];
  const trim = (): void => {
    const mentions = new Set(kept.filter((each) => each.mentions).slice(-linesKept));
    kept = kept.filter((each, index) => mentions.has(each) || index >= kept.length - linesKept);
  };
  try {
    for await (const stamped of createInterface(await api.stream(`${pathOf(namespace, 'pods', pod)}/log?${query}`))) {
      const read = parseStamped(stamped);
      if (read && kept.push({ ...read, mentions: shutdownMention(read.line) !== undefined }) > 1000) trim();
    }
  } catch {
    // A log that is cut or gone leaves what was read. No verdict rests on one.
  }
  trim();
  return kept;
}

/** What a command prints, which is nothing if the container lacks it or the permission to run it is missing. */
export async function outputOf(
  api: Api,
  { namespace, pod, container }: ContainerRef,
  command: string[],
): Promise<string> {
  const { Exec } = await kubernetes();
  const output = new PassThrough();
  const socket = await new Exec(api.config)
    .exec(namespace, pod, container, command, output, null, null, false)
    .catch(() => undefined);
  socket?.on('close', () => output.end());
  return socket ? text(output) : '';
}

/** Tells if a signal to a container can have had any effect. */
export const firstProcess = async (api: Api, container: ContainerRef) =>
  parseProcessStatus(await outputOf(api, container, ['cat', '/proc/1/status']));

export function parseProcessStatus(status: string): Omit<EntryKinds['process'], 'pod' | 'container'> | undefined {
  const field = (name: string): string | undefined => new RegExp(`^${name}:\\s*(.+)$`, 'm').exec(status)?.[1];
  const [command, caught, blocked] = [field('Name'), field('SigCgt'), field('SigBlk')];
  // Under shareProcessNamespace the first process is the pod's own. An init such as tini blocks signals and waits for them.
  if (!command || !caught || !blocked || command === 'pause') return undefined;
  const sigterm = 1n << 14n;
  return { command, handlesSignal: ((BigInt(`0x${caught}`) | BigInt(`0x${blocked}`)) & sigterm) !== 0n };
}

/** Why a hook failed. The event leaves that out, and only the kubelet's log on a kind node has it. */
export async function hookError(node: string, uid: string, container: string): Promise<string | undefined> {
  const script = 'journalctl -u kubelet -o cat --since -2min | grep -F -A8 "PreStop hook failed"';
  const log = (await tryProgram('docker', ['exec', node, 'sh', '-c', script])) ?? '';
  const records = log.matchAll(/"PreStop hook failed" err=(.*?) pod="\S+" podUID="(\S+)" containerName="(\S+)"/gs);
  const error = records.find((record) => record[2] === uid && record[3] === container)?.[1];
  return error && withoutCommand(error.replaceAll('\\"', '"').replace(/^["<\s]+|[">\s]+$/g, ''));
}

/** The kubelet quotes the hook's command, its output and its URL's query, any of which may hold a secret. */
export const withoutCommand = (error: string): string =>
  error.replace(/^.*command '.*' (exited with \d+).*/s, 'the command $1').replace(/\?[^"]*"/, '"');
