import { expect, test } from 'vitest';
import { placeholdersIn, sessionOf } from './login.ts';

const jwt = `a.${Buffer.from(JSON.stringify({ iat: 100, exp: 160 })).toString('base64url')}.c`;

test.for([
  [{ body: '{"data":{"token":"t"},"expires_in":30}' }, 'login.data.token', 't', 30_000],
  [{ body: JSON.stringify({ token: jwt }) }, 'login.token', jwt, 60_000],
  [{ cookies: ['a=1; Max-Age=5; HttpOnly', 'b=2'] }, 'cookies', 'a=1; b=2', 5000],
  [{ body: '{"token":"t"}' }, 'login.token', 't', undefined],
])('a login %# gives its value, and how long that lasts', ([reply, name, value, lastsMs]) => {
  expect(sessionOf(reply, placeholdersIn([{ path: `/{{key}}/{{${name as string}}}` }]))).toEqual({
    values: { [name]: value },
    lastsMs,
  });
});

test('a missing field names the others, and none of their values', () => {
  expect(() => sessionOf({ body: '{"jwt":"hunter22"}' }, ['login.token'])).toThrow(
    /^login: its reply has no \{\{login.token\}\}. It has login.jwt.$/,
  );
});
