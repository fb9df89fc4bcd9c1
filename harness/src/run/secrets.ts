import querystring from 'node:querystring';
import type { V1ConfigMap, V1Container, V1Secret } from '@kubernetes/client-node';
import { containersOf, podSpecOf } from '../manifests/pods.ts';
import { probesOf } from '../manifests/target/ports.ts';
import type { Manifest } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';

// Finds the values that must not be stored or shown. Some places hold nothing else. Others mostly hold settings, which a
// log would be useless without, so a value there counts only if its name or its look says so.

const secretName = /pass|pwd|secret|token|key|cred|auth|dsn|cookie|session|signature|salt/i;

/** How many levels of values within values are looked into. */
const deepest = 8;

const isPlainSetting = (value: string): boolean => /^(true|false|\d{1,5})$/i.test(value);
const looksRandom = (value: string): boolean => /^(?=.*\d)(?=.*[a-z])[\w+/=!@#$%^&*-]{8,}$/i.test(value);

/** The values among these settings that may be secret. A value may itself be JSON, a URL, a form or a file of settings. */
function amongSettings(settings: Iterable<[name: string, value: unknown]>, depth = 0): string[] {
  return [...settings].flatMap(([name, value]) => {
    const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '';
    const isSecret = secretName.test(name) ? !isPlainSetting(text) : looksRandom(text);
    return [...(isSecret ? [text] : []), ...(depth < deepest ? amongSettings(partsOf(value), depth + 1) : [])];
  });
}

function partsOf(value: unknown): [string, unknown][] {
  if (typeof value === 'object' && value) return Object.entries(value);
  if (typeof value !== 'string') return [];
  const passwords = value
    .matchAll(/:\/\/[^\s/:@]*:([^\s@]{1,200})@/g)
    .map(([, password = '']) => `password=${password}`);
  const pairs = [value, ...passwords].flatMap((text) => [
    ...text.matchAll(/(?<![\w.-])([\w.-]+)["']?[ \t]*[=:][ \t]*(?:"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'|([^\s&;,"']+))/g),
  ]);
  return pairs.flatMap(([, name = '', ...written]) => {
    const part = written.join('');
    return [...new Set([part, querystring.unescape(part)])].map((each): [string, string] => [name, each]);
  });
}

/** A secret, its lines, and the secrets in it. */
const whole = (value: string): string[] => [...value.split('\n'), ...amongSettings([['', value]])];

/** A header's value, the token of `Bearer TOKEN`, each cookie's value, and the password of `Basic`. */
export function inHeader(value: string): string[] {
  const basic = Buffer.from(/^Basic +(\S+)/i.exec(value)?.[1] ?? '', 'base64').toString();
  return [
    value,
    ...value.split(/[ ;=]+/).filter((part) => part.length >= 8),
    basic,
    basic.slice(basic.indexOf(':') + 1),
  ];
}

function inContainer(container: V1Container): string[] {
  const { env = [], lifecycle: { preStop, postStart } = {} } = container;
  const actions = [preStop, postStart, ...probesOf(container)];
  const words = actions.flatMap((action) => [...(action?.exec?.command ?? []), action?.httpGet?.path ?? '']);
  return [
    ...amongSettings(env.map(({ name, value }) => [name, value])),
    ...actions
      .flatMap((action) => action?.httpGet?.httpHeaders ?? [])
      .flatMap(({ name, value }) => (secretName.test(name) ? inHeader(value) : [])),
    ...inCommand([...words, ...(container.command ?? []), ...(container.args ?? [])]),
  ];
}

/** A value may follow its flag, or stand anywhere in a script. */
export const inCommand = (words: string[]): string[] =>
  amongSettings(
    words.flatMap((word, index) => [
      [words[index - 1]?.match(/^--?[\w-]+$/)?.[0] ?? '', word] as [string, string],
      ...word.split(/[\s'"]+/).map((part): [string, string] => ['', part]),
    ]),
  );

export const inManifests = (manifests: Manifest[]): string[] =>
  manifests.flatMap(({ object }) => {
    if (object.kind === 'ConfigMap') return amongSettings(Object.entries((object as V1ConfigMap).data ?? {}));
    if (object.kind !== 'Secret') return containersOf(podSpecOf(object) ?? {}).flatMap(inContainer);
    const { data, stringData } = object as V1Secret;
    const encoded = Object.values(data ?? {}).map(String);
    const decoded = encoded.map((value) => Buffer.from(value, 'base64').toString());
    return [...encoded, ...[...decoded, ...Object.values(stringData ?? {}).map(String)].flatMap(whole)];
  });

export const inScenario = ({ traffic, ledger, login, url, target, secrets, faults }: ParsedScenario): string[] => [
  ...secrets.flatMap(whole),
  ...faults.flatMap(({ command = [] }) => inCommand(command)),
  ...[...traffic, ledger?.write, login]
    .filter((each) => typeof each === 'object')
    .flatMap(({ headers, path, body }) => [
      ...Object.values(headers).flatMap(inHeader),
      ...amongSettings([
        ['', path],
        ['', body],
      ]),
    ]),
  ...amongSettings([url, login?.url, ...target.set, ...target.fromSet].map((value) => ['', value])),
];
