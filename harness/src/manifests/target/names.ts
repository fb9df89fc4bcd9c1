import { InputError } from '../../support/errors.ts';
import { cite } from '../fields.ts';
import { kindNamed } from '../kinds.ts';
import type { Manifest, Workload } from '../types.ts';

type Candidate = Manifest<Workload>;

/** A chart may write the run's own namespace into its objects, which is another each time. */
const namespaceOf = ({ object }: Candidate): string | undefined =>
  object.metadata.namespace?.replace(/^no502-[\da-f]{8}$/, '') || undefined;

/** `deployment/web`, with its namespace in front if another of `all` has that kind and name. */
export function labelOf(workload: Candidate, all: Candidate[]): string {
  const plain = ({ object, standsFor = object.kind }: Candidate): string =>
    `${standsFor.toLowerCase()}/${object.metadata.name}`;
  const clashes = all.some((other) => other !== workload && plain(other) === plain(workload));
  return [clashes && namespaceOf(workload), plain(workload)].filter(Boolean).join('/');
}

/** Its bare name, unless another of `all` has that too. */
export const shortNameOf = (workload: Candidate, all: Candidate[]): string =>
  all.some((other) => other !== workload && other.object.metadata.name === workload.object.metadata.name)
    ? labelOf(workload, all)
    : workload.object.metadata.name;

export const listOf = (some: Candidate[], all: Candidate[]): string =>
  some.map((workload) => `\n  ${labelOf(workload, all)} (${cite(workload)})`).join('');

export function fits({ object: { kind, metadata }, standsFor }: Candidate, given: string): boolean {
  const [name, type, namespace = metadata.namespace] = given.split('/').reverse();
  const isOfKind = type === undefined || kindNamed(type) === kind || type.toLowerCase() === standsFor?.toLowerCase();
  return name === metadata.name && namespace === metadata.namespace && isOfKind;
}

/** The workload that `name`, `kind/name` or `namespace/kind/name` stands for. `where` says who gave the name. */
export function workloadNamed(given: string, all: Candidate[], where: string): Candidate {
  const exact = all.find((workload) => labelOf(workload, all) === given);
  const [found, ...others] = exact ? [exact] : all.filter((workload) => fits(workload, given));
  if (!found) throw new InputError(`${where} ${given} is none of the workloads in the manifests:${listOf(all, all)}`);
  if (others.length > 0)
    throw new InputError(`${where} ${given} could be any of these:${listOf([found, ...others], all)}`);
  return found;
}
