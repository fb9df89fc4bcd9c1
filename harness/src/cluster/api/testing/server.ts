import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';

/** A stand-in for the API server that gives these `[status, body]` in turn, and then the last for ever. */
export async function serverAnswering(...answers) {
  const requests = [];
  const server = createServer((request, response) => {
    const [status, body = {}] = answers[Math.min(requests.push(request), answers.length) - 1];
    response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return {
    requests,
    cluster: { server: `http://127.0.0.1:${server.address().port}`, 'insecure-skip-tls-verify': true },
  };
}
