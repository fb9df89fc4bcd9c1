import type { Span } from '../../../analysis/facts.ts';
import { formatSeconds } from '../../../support/duration.ts';
import { plural } from '../../../support/text.ts';
import { clock } from '../clock.ts';
import { phaseNames, type Lane, type Track } from '../data.ts';
import { div, element, instant, letterPixels, overlaps, pixelsOf, placed, type Row, type View } from './dom.ts';

/** With more pods in view than this, those that never overlap share a lane. */
const mostLanes = 16;

const fits = (text: string, ms: number, view: View): boolean => pixelsOf(ms, view) > text.length * letterPixels + 12;

const shownMs = ({ from, to }: Span, view: View): number => Math.min(to, view.to) - Math.max(from, view.from);

function phasesOf({ name, phases }: Track, view: View): HTMLElement[] {
  return phases.flatMap(({ phase, ...span }) => {
    const text = phaseNames[phase];
    const bar = placed(`phase ${phase}`, span, view, `${name}: ${text} for ${formatSeconds(span.to - span.from)}`);
    if (fits(text, shownMs(span, view), view)) bar[0]?.append(text);
    return bar;
  });
}

/** A burst is named inside its bar, in full or by its commonest outcome, or else on the side that has room. */
function failuresOf({ failures }: Lane, view: View, labelled: boolean): HTMLElement[] {
  return failures.flatMap(({ text, ...span }, index) => {
    const bar = placed('burst', span, view, text);
    if (!labelled) return bar;
    const texts = [text, text.replace(/,\s.*/, ', …')];
    const fitting = (ms: number): string | undefined => texts.find((each) => fits(each, ms, view));
    const inside = fitting(shownMs(span, view));
    const after = fitting(Math.min(failures[index + 1]?.from ?? Infinity, view.to) - span.to);
    const before = index === 0 && fitting(span.from - view.from);
    if (inside) bar[0]?.append(inside);
    else if (after) bar[0]?.append(element('b', {}, after));
    else if (before) bar[0]?.append(element('b', { className: 'before' }, before));
    return bar;
  });
}

const exitsOf = (exits: Lane['exits'], view: View): HTMLElement[] =>
  exits.flatMap(({ at, text, killed }) =>
    placed(killed ? 'killed' : 'exit', instant(at), view, `${text} at ${clock(at)}`),
  );

const signalOf = ({ signalAt }: Track, view: View): HTMLElement[] =>
  signalAt === undefined ? [] : placed('signal', instant(signalAt), view, `SIGTERM at ${clock(signalAt)}`);

const deadlineOf = ({ deadline }: Lane, view: View): HTMLElement[] =>
  deadline ? placed('deadline', instant(deadline), view, `The grace period ends at ${clock(deadline)}`) : [];

function labelOf({ name, version }: Pick<Lane, 'name' | 'version'>): HTMLElement {
  // The end of a pod's name is what tells it apart, so a long one is cut at its start.
  const label = element('div', { className: 'label', title: name }, element('bdi', {}, name));
  if (version) label.append(element('small', { className: `version ${version}` }, version));
  return label;
}

/** A pod's lane, and under it one for each of its containers while they stop. */
function wholeLane(lane: Lane, view: View): HTMLElement[] {
  const { deadline, phases, routed, gap } = lane;
  const waiting = deadline && { from: Math.min(phases.at(-1)?.to ?? deadline, deadline), to: deadline };
  const marksOf = (track: Track): HTMLElement[] => [
    ...phasesOf(track, view),
    ...exitsOf(track.exits, view),
    ...signalOf(track, view),
    ...deadlineOf(lane, view),
  ];
  const own = div(
    'track',
    ...placed('gap', gap, view, 'It still got traffic, and was not listening'),
    ...placed('routed', routed, view, 'It got traffic'),
    ...(waiting && waiting.to > waiting.from ? placed('headroom', waiting, view, 'headroom') : []),
    ...marksOf(lane),
    ...failuresOf(lane, view, true),
  );
  return [
    div('row lane', labelOf(lane), own),
    ...lane.containers.map((each) => div('row lane container', labelOf(each), div('track', ...marksOf(each)))),
  ];
}

function sharedLanes(lanes: Lane[], view: View): HTMLElement[] {
  const rows: Lane[][] = [];
  for (const lane of lanes) {
    const free = rows.find((row) => (row.at(-1)?.to ?? 0) <= lane.from);
    if (free) free.push(lane);
    else rows.push([lane]);
  }
  const marks = (lane: Lane): HTMLElement[] => [
    ...phasesOf(lane, view),
    ...failuresOf(lane, view, false),
    ...exitsOf(
      [lane, ...lane.containers].flatMap(({ exits }) => exits).filter(({ killed }) => killed),
      view,
    ),
  ];
  const label = (row: Lane[]): HTMLElement =>
    labelOf(row.length === 1 && row[0] ? row[0] : { name: plural(row.length, 'pod') });
  return rows.map((row) => div('row lane shared', label(row), div('track', ...row.flatMap(marks))));
}

/** A lane for each pod in view. */
export function lanesRow(lanes: Lane[]): Row {
  const rows = div('lanes');
  return {
    element: rows,
    draw(view) {
      const shown = lanes.filter((lane) => overlaps(lane, view));
      rows.replaceChildren(
        ...(shown.length > mostLanes ? sharedLanes(shown, view) : shown.flatMap((lane) => wholeLane(lane, view))),
      );
    },
  };
}
