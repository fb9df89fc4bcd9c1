import { dump } from 'js-yaml';
import { parseManifests } from '../read/read.ts';

export const object = (apiVersion, kind, name, spec?, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...(spec && { spec }),
});

export const workload = ({
  name = 'web',
  kind = 'Deployment',
  metadata = {},
  spec = {},
  pod = {},
  container = {},
  annotations = {},
} = {}) =>
  object(
    'apps/v1',
    kind,
    name,
    {
      selector: { matchLabels: { app: name } },
      template: {
        metadata: { labels: { app: name }, annotations },
        spec: {
          containers: [{ name: 'app', image: 'app:1', ports: [{ name: 'http', containerPort: 8080 }], ...container }],
          ...pod,
        },
      },
      ...spec,
    },
    metadata,
  );

export const service = ({ name = 'web', app = name, metadata = {}, ...spec } = {}) =>
  object('v1', 'Service', name, { selector: { app }, ports: [{ port: 80, targetPort: 8080 }], ...spec }, metadata);

export const toYaml = (...objects) => objects.map((each) => dump(JSON.parse(JSON.stringify(each)))).join('---\n');

export const manifestsOf = (...objects) => parseManifests(toYaml(...objects), 'app.yaml');
