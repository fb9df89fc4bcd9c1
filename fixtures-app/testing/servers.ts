import { readFileSync } from 'node:fs';
import { GenericContainer, Wait } from 'testcontainers';
import { parseAllDocuments } from 'yaml';
import { stockImage } from '../../harness/src/support/images.ts';

/** A container with the settings of its manifest in k8s/dependencies, so that the tests cover those too. */
function fromManifest(name, hostPort) {
  const text = readFileSync(new URL(`../../k8s/dependencies/${name}.yaml`, import.meta.url), 'utf8');
  const [{ env, args, ports }] = parseAllDocuments(text)[0].toJS().spec.template.spec.containers;
  const container = new GenericContainer(stockImage(name))
    .withEnvironment(Object.fromEntries(env.map((variable) => [variable.name, variable.value])))
    .withExposedPorts({ container: ports[0].containerPort, host: hostPort });
  return args ? container.withCommand(args) : container;
}

export const databaseUrl = (port) => `postgres://orders:orders@127.0.0.1:${port}/orders`;

export const startPostgres = (port) =>
  fromManifest('postgres', port)
    .withWaitStrategy(Wait.forSuccessfulCommand('pg_isready -h 127.0.0.1 -U orders'))
    .start();

// A broker tells its clients where to find it, so its port has to be chosen before it starts.
export const startKafka = (port) =>
  fromManifest('kafka', port)
    .withEnvironment({ KAFKA_ADVERTISED_LISTENERS: `PLAINTEXT://127.0.0.1:${port}` })
    .withWaitStrategy(Wait.forLogMessage('Kafka Server started'))
    .start();
