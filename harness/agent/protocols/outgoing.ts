import { loginPlaceholder, type Request } from '../../wire/plan.ts';

let login: Record<string, string> | undefined;

export const useLogin = (values: Record<string, string>): void => void (login = values);

/** The request as it goes out: with no502's name, and with the current values of the login. */
export function outgoing(request: Request): Request {
  const headers: Request['headers'] = { 'user-agent': 'no502', ...request.headers };
  if (!login) return { ...request, headers };
  const fill = (text: string, spell = (value: string): string => value): string =>
    text.replaceAll(loginPlaceholder, (_, name: string) => spell(login?.[name] ?? ''));
  for (const [name, value] of Object.entries(headers)) headers[name] = fill(value);
  return {
    ...request,
    headers,
    path: fill(request.path, encodeURIComponent),
    body: request.body && fill(request.body),
  };
}
