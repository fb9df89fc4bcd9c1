import { readFileSync } from 'node:fs';
import { dump, load, loadAll } from 'js-yaml';
import { judge } from '../../../harness/src/result/judge.ts';
import { recordedEntries } from '../../../harness/src/result/testing/recordings.ts';
import { Timeline } from '../../../harness/src/timeline/timeline.ts';
import { wordedSteps } from './worded-steps.ts';

/** Refused input has no fix, and a case that may pass has no defect. */
export const isDefective = ({ verdict }) => !/pass|refused/.test(verdict);

const objectsOf = (known) => loadAll(readFileSync(known.args[0], 'utf8'));
const written = (objects, flags) => ({ yaml: objects.map((object) => dump(object)).join('---\n'), flags });

export const asWritten = (known) => written(objectsOf(known), known.args.slice(1));

/** The case once someone has done just what the fixes of its recorded run say. It shares no code with `tune`. */
export function twinOf(known) {
  const { causes } = judge(new Timeline(recordedEntries(known.name)));
  const fix = [...new Set(causes.map((cause) => cause.fix))].join('\n');
  const twin = draftOf(objectsOf(known), known.args.slice(1), fix);
  pasteYaml(fix, twin);
  const steps = wordedSteps[known.name];
  if (steps && !fix.includes(steps[0])) throw new Error(`The fix no longer says "${steps[0]}":\n${fix}`);
  if (steps) steps[1](twin);
  else if (fix.includes('In Node, make this the one handler')) twin.pasteHandler();
  return written(twin.objects, twin.flags);
}

function draftOf(objects, flags, fix) {
  const { spec } = objects.find(({ kind }) => /^(Deployment|StatefulSet|DaemonSet)$/.test(kind));
  const pod = spec.template.spec;
  /** The block of code in the fix that is not YAML. */
  const code = fix
    .match(/(^ {2}.*\n?)+/gm)
    ?.find((block) => !/^ {2}\w+: /.test(block))
    ?.replaceAll(/^ {2}/gm, '')
    .trimEnd();

  /** Replaces text wherever the manifests have it, in a script or a command. */
  function replace(from, to) {
    const before = JSON.stringify(objects);
    (function visit(holder) {
      for (const [key, value] of Object.entries(holder)) {
        if (typeof value === 'string') holder[key] = value.replace(from, to);
        else if (typeof value === 'object' && value) visit(value);
      }
    })(objects);
    if (JSON.stringify(objects) === before) throw new Error(`The case does not have ${from}.`);
  }
  return {
    objects,
    flags,
    spec,
    pod,
    code,
    container: (name = pod.containers[0].name) =>
      [...pod.containers, ...(pod.initContainers ?? [])].find((each) => each.name === name),
    replace,
    pasteHandler: () => replace(/process\.on\('SIGTERM'[^]*/, () => `${code}\n`),
  };
}

/** Each block of YAML goes where the line above it says. */
function pasteYaml(fix, { spec, pod, container }) {
  for (const [, name] of fix.matchAll(/container "([^"]+)": move it from initContainers to containers/g)) {
    const { restartPolicy: _, ...moved } = container(name);
    pod.initContainers = pod.initContainers.filter((each) => each.name !== name);
    pod.containers.push(moved);
  }
  for (const [, place, yaml] of fix.matchAll(/^In (\S+:\d+.*):\n((?: {2}\w+: .*\n?)+)/gm)) {
    const [fields, name] = [load(yaml), /container "([^"]+)"/.exec(place)?.[1]];
    const holder = name ? container(name) : 'terminationGracePeriodSeconds' in fields ? pod : spec;
    Object.assign(place.endsWith('under its lifecycle') ? holder.lifecycle : holder, fields);
    if (!place.includes('moves to initContainers')) continue;
    pod.containers = pod.containers.filter((each) => each !== holder);
    pod.initContainers = [...(pod.initContainers ?? []), holder];
  }
}
