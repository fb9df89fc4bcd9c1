import { dirname, relative, resolve } from 'node:path';
import { InputError } from '../../support/errors.ts';
import { labelOf } from '../target/names.ts';
import { routesIn, routesTo } from '../target/routes.ts';
import { servicesByWorkload } from '../target/selectors.ts';
import type { Manifest, Workload } from '../types.ts';
import type { Calls } from './calls.ts';

type Part = Manifest<Workload>;

/** What would be deployed by one command. */
const sourceOf = ({ chart, builtBy, file }: Part): string => chart ?? dirname(builtBy?.file ?? file);

/** Refuses a folder that holds several overlays, or several applications that never call each other. */
export function refuseUnrelated(manifests: Manifest[], calls: Calls, inputs: string[]): void {
  const workloads = [...calls.keys()];
  const [routes, services] = [routesIn(manifests), servicesByWorkload(manifests)];
  // What the user named one by one belongs together.
  const isFound = (part: Part): boolean =>
    !inputs.some((input) => relative(resolve(input), resolve(sourceOf(part))) === '');
  const hasRoute = ({ object }: Part): boolean =>
    services.get(object)?.some((each) => routesTo(routes, each.object).length > 0) ?? false;
  const areOverlays = (one: Part, other: Part): boolean =>
    one.file === other.file && one.builtBy !== undefined && one.builtBy.file !== other.builtBy?.file;
  const belong = (one: Part, other: Part): boolean =>
    sourceOf(one) === sourceOf(other) ||
    [calls.get(one)?.includes(other), calls.get(other)?.includes(one)].includes(true);

  const groups = workloads.reduce<Part[][]>((known, part) => {
    const { near = [], far = [] } = Object.groupBy(known, (group) =>
      group.some((other) => belong(part, other)) ? 'near' : 'far',
    );
    return [...far, [...near.flat(), part]];
  }, []);
  // A plain folder with no route of its own may well be one service of the application beside it.
  const standsAlone = (group: Part[]): boolean =>
    group.some((part) => isFound(part) && (part.chart ?? part.builtBy ?? hasRoute(part)));
  const hasOverlays = workloads.some((one) => workloads.some((other) => areOverlays(one, other)));
  if (!hasOverlays && (inputs.length > 1 || groups.filter(standsAlone).length < 2)) return;
  const lines = [...Map.groupBy(workloads, sourceOf)].map(
    ([source, parts]) => `\n  ${source}: ${parts.map((part) => labelOf(part, workloads)).join(', ')}`,
  );
  throw new InputError(
    hasOverlays
      ? `The input holds several overlays of one base. Name one of them:${lines.join('')}`
      : `The input holds several applications that do not call each other. Name one of them, or each that belongs to this run:${lines.join('')}`,
  );
}
