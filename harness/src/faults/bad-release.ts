import { isCurrent } from '../timeline/pods.ts';
import { workloadKinds } from '../workloads/index.ts';
import { remove } from './delete-pod.ts';
import { durationSchema, workloadFault } from './fault.ts';
import { imageOption, release, toImage } from './rollout.ts';

/** Port 1 stands for a server that never comes up. */
const neverReady = { readinessProbe: { $patch: 'replace', tcpSocket: { port: 1 }, periodSeconds: 1 } };

/** Releases pods that never become ready, leaves them for a while, and rolls back. The old pods must keep serving. */
export const badRelease = workloadFault({ ...imageOption, hold: durationSchema.prefault('5s') }, ({ image, hold }) => ({
  name: 'bad release',
  images: image ? [image] : [],
  async run(context) {
    const { timeline, workload } = context;
    const since = timeline.now();
    const { template } = (await workload.read()).spec;
    const released = () => timeline.pods.all().filter((pod) => pod.createdAt >= since);
    timeline.record('intendedDisruption', { what: 'release' });
    await release(context, image && context.takesImage(image) ? toImage(context, image) : neverReady);
    await context.until('the bad release to start', () =>
      released().some(({ state }) => state.containers.some(({ running, restarts }) => running || restarts > 0)),
    );
    await context.hold(hold);
    const stuck = released().filter((pod) => isCurrent(pod) && !pod.state.ready);
    await workload.setTemplate(template);
    if (workloadKinds[workload.kind].waitsOnUnreadyPod) await Promise.all(stuck.map((pod) => remove(context, pod)));
  },
}));
