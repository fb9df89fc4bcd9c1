import { loginPlaceholder, type Reply } from '../../wire/plan.ts';
import { isRecord, valueAt } from '../manifests/fields.ts';
import { InputError } from '../support/errors.ts';

/** What a login gave. */
export interface Session {
  /** By placeholder. */
  values: Record<string, string>;
  /** Absent if the reply does not tell. */
  lastsMs: number | undefined;
}

/** The placeholders of the login that these requests use. */
export const placeholdersIn = (requests: unknown): string[] => [
  ...new Set(
    JSON.stringify(requests)
      .matchAll(loginPlaceholder)
      .map(([, name = '']) => name),
  ),
];

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function lifetimeOfToken(token: string): number {
  const claims = parsed(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  const [expires, issued = Date.now() / 1000] = [valueAt(claims, ['exp']), valueAt(claims, ['iat'])];
  return (Number(expires) - Number(issued)) * 1000;
}

const lifetimeOfCookie = (cookie: string): number =>
  Number(/;\s*max-age=(\d+)/i.exec(cookie)?.[1]) * 1000 ||
  Date.parse(/;\s*expires=([^;]+)/i.exec(cookie)?.[1] ?? '') - Date.now();

/** Reads the values that the traffic needs from a login's reply. An error names the reply's fields, and never their values. */
export function sessionOf({ body = '', cookies = [] }: Reply, placeholders: string[]): Session {
  const document = parsed(body);
  function valueOf(name: string): string {
    const value =
      name === 'cookies'
        ? cookies.map((cookie) => cookie.split(';')[0]).join('; ')
        : valueAt(document, name.split('.').slice(1));
    if ((typeof value === 'string' && value) || typeof value === 'number') return String(value);
    const has = [
      ...(isRecord(document) ? Object.keys(document).map((key) => `login.${key}`) : []),
      ...(cookies.length > 0 ? ['cookies'] : []),
    ];
    throw new InputError(`login: its reply has no {{${name}}}. It has ${has.join(', ') || 'no JSON and no cookie'}.`);
  }
  const values = Object.fromEntries(placeholders.map((name) => [name, valueOf(name)]));
  const lifetimes = [
    Number(valueAt(document, ['expires_in']) ?? valueAt(document, ['expiresIn'])) * 1000,
    ...Object.values(values).map(lifetimeOfToken),
    ...(placeholders.includes('cookies') ? cookies.map(lifetimeOfCookie) : []),
  ].filter((ms) => ms > 0);
  return { values, lastsMs: lifetimes.length > 0 ? Math.min(...lifetimes) : undefined };
}
