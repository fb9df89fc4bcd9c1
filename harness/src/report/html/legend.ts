import { phaseNames, type RouteSeries, type Section } from './data.ts';
import { fields, key } from './parts.ts';
import { html, type Html } from './template.ts';

/** In the order of the charts. */
export const routeMeanings: Record<RouteSeries['route'], string> = {
  gateway:
    "Through no502's stand-in for an ingress. Like a real one, it goes on sending to a deleted pod for a few seconds (the routing lag), and answers 502 if that pod refuses.",
  url: 'Through your own ingress or load balancer.',
  new: 'A new connection to the Service for each request.',
  kept: 'Connections to each pod that are kept alive and used again, as by a connection pool.',
  aimed: 'Extra requests to a pod that is stopping, one straight after another, to catch a brief outage.',
  bulk: 'Background load through the gateway, sent in bursts.',
  'all routes': 'Every route added up, for a workload that passed with no failed request.',
};

/** Explains the marks, the routes and the shading of a timeline. */
export function legendOf(sections: Section[]): Html {
  const lanes = sections.flatMap((section) => section.lanes);
  const tracks = lanes.flatMap((lane) => [lane, ...lane.containers]);
  const phases = new Set<string>(tracks.flatMap((track) => track.phases.map(({ phase }) => phase)));
  const routes = new Set<string>(sections.flatMap((section) => section.routes.map(({ route }) => route)));
  const marks = key([
    ...Object.entries(phaseNames).filter(([phase]) => phases.has(phase)),
    ['signal', 'SIGTERM'],
    ['exit', 'exit'],
    ['killed', 'SIGKILL'],
    ['deadline', 'end of the grace period'],
    ['routed', 'gets traffic'],
    ['gap', 'gets traffic, and is not listening'],
    ['burst', 'failed requests'],
  ]);
  const terms = fields([
    ...Object.entries(routeMeanings).filter(([route]) => routes.has(route)),
    ['red shading', routes.size > 0 && 'A pod got traffic and was not listening, or no pod was ready.'],
    [
      'old, new',
      lanes.some(({ version }) => version) && 'Beside a pod: it ran the version before the release, or the release.',
    ],
  ]);
  return html`${marks}
    <div class="legend">${terms}</div>`;
}
