import { execa } from 'execa';
import type { Tool } from './tool.ts';

/** It wakes once a millisecond, and takes the first bytes back for the whole reply. */
const script = `
  const [port, rate, seconds] = process.argv.slice(1).map(Number);
  const request = Buffer.from('GET / HTTP/1.1\\r\\nhost: a\\r\\nconnection: close\\r\\n\\r\\n');
  const buffer = Buffer.alloc(4096);
  const start = performance.now();
  let [sent, answered] = [0, 0];
  setInterval(() => {
    for (; sent < ((performance.now() - start) / 1000) * rate; sent++) {
      const onread = { buffer, callback: () => void (answered++, socket.destroy()) };
      const socket = net.connect({ host: '127.0.0.1', port, onread }, () => socket.write(request));
    }
  }, 1);
  setTimeout(() => (console.log(String(answered)), process.exit()), seconds * 1000);`;

/** The least that a request on a new connection can cost in Node: a socket, with no HTTP, no timeout and no record. */
export const bareSocket: Tool = ({ port, rate, seconds }) => {
  const run = execa(process.execPath, ['--eval', script, ...[port, rate, seconds].map(String)]);
  return { pid: run.pid!, report: run.then(({ stdout }) => ({ accounted: Number(stdout), failedWith: new Set() })) };
};
