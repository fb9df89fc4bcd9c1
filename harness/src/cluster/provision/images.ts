import { hash } from 'node:crypto';
import { execa } from 'execa';
import { messageOf, SetupError } from '../../support/errors.ts';
import { runProgram, tryProgram } from '../../support/process.ts';
import { dockerArchitecture, linesOf } from './docker.ts';

export interface Image {
  name: string;
  id: string;
  architecture: string;
}

/** A digest does not survive `docker save`, so on kind's nodes it becomes a tag. */
export function nameOnNode(image: string): string {
  const [, repository = '', digest] = /^(.+?)(?::[^/@]+)?@(.+)$/.exec(image) ?? [];
  return digest ? `no502.local/${repository.toLowerCase().replaceAll(':', '-')}:${digest.replace(':', '-')}` : image;
}

/** Makes sure that Docker has each image, for its own architecture. Docker pulls with the user's credentials. */
export async function fetchImages(names: string[], signal: AbortSignal): Promise<Image[]> {
  const inspect = (name: string) =>
    tryProgram('docker', ['image', 'inspect', '--format={{.Id}} {{.Architecture}}', '--', name]);
  const expected = dockerArchitecture();
  const fetch = async (name: string): Promise<Image> => {
    const [found] = await Promise.all([inspect(name), expected]);
    if (!found) await pull(name, signal);
    const [id = '', architecture = ''] = (found ?? (await inspect(name)) ?? '').split(' ');
    if (architecture !== (await expected)) {
      throw new SetupError(
        `Image ${name} is built for the architecture ${architecture}, and the cluster runs ${await expected}. ` +
          `Build it with --platform linux/${await expected}, or name another with --image ${name}=NAME.`,
      );
    }
    return { name, id, architecture };
  };
  const [images] = await Promise.all([Promise.all([...new Set(names)].map(fetch)), expected]);
  return images;
}

async function pull(name: string, signal: AbortSignal): Promise<void> {
  await runProgram('docker', ['pull', '--quiet', '--', name], { cancelSignal: signal }).catch((cause: unknown) => {
    signal.throwIfAborted();
    throw new SetupError(
      `Image ${name} is not in Docker, and the pull failed: ${messageOf(cause).split('\n').at(-1)}\n` +
        `Build it first, or name another with --image ${name}=NAME.`,
      { cause },
    );
  });
}

/** Each import leaves a file that is named for the image and holds its id, so that a node gets nothing twice. */
const receipts = '/var/no502';
const receiptOf = ({ name }: Image): string => `${receipts}/${hash('sha1', name)}`;
/** The first snapshotter in containerd's settings is the one that pods use. On ZFS or rootless Docker it is not overlayfs. */
export const importScript = `
  mkdir -p "$(dirname "$1")" && exec 9>"$1.lock" && flock 9
  [ "$(cat "$1" 2>/dev/null)" != "$2" ] || exec cat >/dev/null
  until ctr version >/dev/null 2>&1; do sleep 0.1; done
  snapshotter=$(containerd config dump | sed -nE "s/^ *snapshotter = .([a-z][a-z-]*).$/\\1/p" | head -n 1)
  ctr --namespace=k8s.io images import --snapshotter="$snapshotter" --platform="$3" $4 - && echo "$2" >"$1"`;

/** Copies images from Docker to a kind node. With `onlyMissing`, a name that the node has is left as it is. */
export async function loadImages(
  node: string,
  images: Image[],
  onlyMissing: boolean,
  signal: AbortSignal,
): Promise<void> {
  const script = onlyMissing ? 'ctr --namespace=k8s.io images list --quiet' : `grep -rs . ${receipts} || true`;
  const held = linesOf(await runProgram('docker', ['exec', node, 'sh', '-c', script], { cancelSignal: signal }));
  const isHeld = (image: Image): boolean =>
    onlyMissing
      ? held.some((line) => [image.name, `${image.name}:latest`].some((name) => `/${line}`.endsWith(`/${name}`)))
      : held.includes(`${receiptOf(image)}:${image.id}`);
  await Promise.all(images.filter((image) => !isHeld(image)).map((image) => loadImage(node, image, signal)));
}

async function loadImage(node: string, image: Image, signal: AbortSignal): Promise<void> {
  const { name } = image;
  // With no tag, `docker save` would take every tag of the repository.
  const tagged = /:[^/]+$/.test(name) ? name : `${name}:latest`;
  const rename = nameOnNode(name) === name ? [] : [`--index-name=${nameOnNode(name)}`];
  // From Docker's containerd store, an archive lists every platform of the image and holds only one.
  const platform = `linux/${image.architecture}`;
  const options = { cancelSignal: signal, detached: true };
  await execa('docker', ['save', tagged], { ...options, buffer: { stdout: false } })
    .pipe(
      'docker',
      ['exec', '-i', node, 'sh', '-c', importScript, 'sh', receiptOf(image), image.id, platform, ...rename],
      options,
    )
    .catch((cause: unknown) => {
      signal.throwIfAborted();
      throw new SetupError(`Image ${image.name} cannot be copied to the node ${node}: ${messageOf(cause)}`, { cause });
    });
}
