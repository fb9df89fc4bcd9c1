import { expect, test } from 'vitest';
import { manifestsOf, service, workload } from '../testing/objects.ts';
import { portName } from './other-ports.ts';
import { findTarget } from './target.ts';

const http = { name: 'http', port: 80, targetPort: 8080 };
const partner = { name: 'partner', port: 81 };
const beside = (name, more = {}) => service({ name, app: 'web', ports: [partner], ...more });

function sorted(services, choice) {
  const target = findTarget(manifestsOf(workload(), ...services), choice);
  return [
    [target, ...target.otherPorts].map(portName),
    target.portsLeftOut.map(({ name, reason }) => `${name}, ${reason}`),
  ];
}

test.for([
  ['a second port for users', [service({ ports: [http, partner] })], {}, ['http', 'partner'], []],
  ['two that are alike', [service({ ports: [{ port: 1 }, { port: 2 }] })], {}, ['1', '2'], []],
  ['two that lead to one', [service({ ports: [http, { ...http, name: 'alt', port: 8080 }] })], {}, ['http'], []],
  ['a second Service', [service({ ports: [http] }), beside('b')], {}, ['http', 'partner'], []],
  ['metrics', [service({ ports: [http, { name: 'metrics', port: 9090 }] })], {}, ['http'], [/^metrics, .*for metrics/]],
  ['UDP', [service({ ports: [http, { name: 'dns', port: 53, protocol: 'UDP' }] })], {}, ['http'], [/^dns, .*not TCP/]],
  ['a database', [service({ ports: [http, { name: 'a', port: 6379 }] })], {}, ['http'], [/not HTTP/]],
  [
    'a dead targetPort',
    [service({ ports: [http, { ...partner, targetPort: 'x' }] })],
    {},
    ['http'],
    [/no container has/],
  ],
  ['--port', [service({ ports: [http, partner] })], { port: 81 }, ['partner'], [/^http, since --port/]],
  [
    'a headless Service',
    [service({ ports: [http] }), beside('peers', { clusterIP: 'None' })],
    {},
    ['http'],
    [/headless/],
  ],
  ["an admin's Service", [service({ ports: [http] }), beside('web-admin')], {}, ['http'], [/administration/]],
  ['--service', [service({ ports: [http] }), beside('b')], { service: 'web' }, ['http'], [/--service/]],
])('with %s, each port is tested or named', ([, services, choice, tested, leftOut]) => {
  expect(sorted(services, choice)).toEqual([tested, leftOut.map((pattern) => expect.stringMatching(pattern))]);
});
