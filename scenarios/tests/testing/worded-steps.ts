// For each fix that is in words: the words that are followed, and what someone who follows them does to the case.

const swap = (from, to) => (twin) => twin.replace(from, to);
const serveAsBefore = 'go on serving every request as before';

const addStartupProbe = [
  'copy the livenessProbe as a startupProbe, unless there is one, and give that periodSeconds: 2 and failureThreshold: 150',
  ({ container }) =>
    (container().startupProbe = { ...container().livenessProbe, periodSeconds: 2, failureThreshold: 150 }),
];

const drainPython = (twin) =>
  twin.replace(
    /^(signal\.signal|http\.server\.ThreadingHTTPServer\.request)[^]*?ThreadingHTTPServer\((\('', \d+\)), Handler\)[^]*/m,
    `import http.server, signal, threading
http.server.ThreadingHTTPServer.request_queue_size = 512
http.server.ThreadingHTTPServer.daemon_threads = False
server = http.server.ThreadingHTTPServer($2, Handler)
signal.signal(signal.SIGTERM, lambda *_: threading.Thread(target=server.shutdown).start())
server.serve_forever()
server.server_close()
`,
  );

const drainSecondServer = [
  'Drain every server as you drain that one, and exit only after the last',
  (twin) => {
    twin.replace(/^http\.createServer/m, 'const second = http.createServer');
    twin.replace(
      'draining = true;',
      "draining = true;\nsecond.prependListener('request', (_, res) => res.setHeader('connection', 'close'));",
    );
    twin.replace('server.close(() => process.exit(0))', 'server.close(() => second.close(() => process.exit(0)))');
  },
];

const startUvicornFromCode = [
  'Start it from this code',
  ({ container, code }) => {
    delete container().env;
    container().command = ['python3', '-c', `import asyncio, uvicorn\nfrom app import app\n${code}`];
  },
];

const ofExpress = (code) => `const app = require('/app/node_modules/express')();
app.get(['/', '/ready'], (_, response) => response.send('hello'));
const server = app.listen(8080);
${code}`;

const ofFastify = (code) => `const app = require('/app/node_modules/fastify')();
for (const path of ['/', '/ready']) app.get(path, async () => 'hello');
app.listen({ host: '0.0.0.0', port: 8080 });
const { server } = app;
${code}`;

export const wordedSteps = {
  'aborts-brief-requests': ['abort no request', swap('for (const socket of running) socket.destroy();', '')],
  'bad-request-while-draining': [serveAsBefore, swap('writeHead(400', 'writeHead(200')],
  'broken-at-rest': ['Mend these errors', swap('++count % 10 ? 200 : 500', '200')],
  'crash-before-flush': ['mend the error that ends its shutdown', swap('let pool;', 'const pool = { end() {} };')],
  'drops-what-it-read': [
    'abort no request',
    swap('req.socket.destroy()', "res.writeHead(200, { connection: 'close' }).end('ok')"),
  ],
  'empty-while-draining': [serveAsBefore, swap('draining ? 204 : 200', '200')],
  'error-inside-200': [
    serveAsBefore,
    swap(/if \(draining\) return abort\(\);|for \(const abort of running\) abort\(\);|running\.clear\(\);/g, ''),
  ],
  'errors-for-an-instant': [serveAsBefore, swap('swapping ? 500 : 200', '200')],
  'errors-on-the-probes-path': [serveAsBefore, swap('draining ? 500 : 200', '200')],
  'event-stream-as-request': ['add --protocol sse', ({ flags }) => flags.push('--protocol', 'sse')],
  'helper-crashes': ['so that it exits with 0', swap('exit 139', 'exit 0')],
  'hook-quits-first': ['sleep for 10 s before it does anything else', swap('kill -QUIT 1', 'sleep 10; kill -QUIT 1')],
  'liveness-kills-first-start': addStartupProbe,
  'liveness-kills-slow-start': addStartupProbe,
  'never-ready-again': [
    'make the new pods start and pass their readiness probe',
    swap('process.env.RESTARTED', 'false'),
  ],
  'new-pods-redirect': ['go on serving what the old one did', swap('? 302 : 200', '? 200 : 200')],
  'old-asset-404': [
    'its hashed assets included',
    swap('req.url !== bundle', "![bundle, '/assets/main.aaa.js'].includes(req.url)"),
  ],
  'out-of-memory': [
    'bound what the code holds',
    swap(/setInterval\(.*, 20\)/, '(kept.push(Buffer.alloc(2 ** 25, 1)), server.close(() => process.exit(0)))'),
  ],
  'pool-closed-first': [
    "close them in server.close()'s callback",
    swap(/poolOpen = false;([^]*)process\.exit\(0\)/, '$1((poolOpen = false), process.exit(0))'),
  ],
  'primary-exits-first': [
    'In the primary of the cluster',
    (twin) => twin.replace("process.on('SIGTERM', () => process.exit(0));", twin.code),
  ],
  'publishes-unready-pods': [
    'remove publishNotReadyAddresses',
    ({ objects }) => objects.forEach(({ spec }) => delete spec?.publishNotReadyAddresses),
  ],
  'python-exits-at-once': ['Make sure that the server waits for its requests', drainPython],
  'python-has-no-handler': ['wait for the requests in flight, and only then exit', drainPython],
  'rarely-broken-at-rest': ['Mend these errors', swap('res.statusCode = 500', 'res.statusCode = 200')],
  'redirects-while-draining': [serveAsBefore, swap(/if \(draining\) \{ res\.writeHead\(302.*/, '')],
  'rejects-as-shipper-exits': [serveAsBefore, swap('if (draining) res.statusCode = 503;', '')],
  'rejects-while-draining': [serveAsBefore, swap('if (draining) res.statusCode = 503;', '')],
  'route-never-recovers': ["send to the Service's cluster IP", swap('http://web-pods:8080', 'http://web')],
  'second-port-not-drained': drainSecondServer,
  'second-service-not-drained': drainSecondServer,
  'shell-as-pid-1': ['put exec before the command that starts gunicorn', swap(/^gunicorn/, 'exec gunicorn')],
  'shell-exits-first': [
    'have it trap TERM, pass that on to the server, and wait for it',
    swap('"exit 0"', "'kill $!; wait $!; exit'"),
  ],
  'short-body': [
    'end the preStop hook with "kill -QUIT 1; while kill -0 1; do sleep 1; done"',
    ({ container }) =>
      (container().lifecycle.preStop = {
        exec: { command: ['sh', '-c', 'sleep 4; kill -QUIT 1; while kill -0 1; do sleep 1; done'] },
      }),
  ],
  'sse-holds-close-open': [
    'end each response with its connection',
    (twin) => {
      twin.replace('let draining', 'const streams = new Set();\nlet draining');
      twin.replace('const beat =', "streams.add(res.on('close', () => streams.delete(res)));\nconst beat =");
      twin.replace('server.close(() => process.exit(0))', `{ server.close(() => process.exit(0)); ${twin.code} }`);
    },
  ],
  'stock-express-exits': [
    'In Node, make this',
    ({ container, code }) => (container().command = ['node', '-e', ofExpress(code)]),
  ],
  'stock-fastify-exits': [
    'make this the one handler',
    ({ container, code }) => (container().command = ['node', '-e', ofFastify(code)]),
  ],
  'stock-go-exits': ['server.Shutdown(deadline)', ({ container }) => delete container().env],
  'stock-nginx-exits': ['STOPSIGNAL SIGQUIT', swap('no502-stack-nginx-sigterm', 'no502-stack-nginx')],
  // The recipe is the same application with that listener, that filter and that setting.
  'stock-spring-exits': [
    'In a listener of ContextClosedEvent',
    (twin) => {
      delete twin.container().env;
      twin.replace('no502-stack-spring', 'no502-recipe-spring-boot');
      twin.replace(/^\/ready$/, '/health/ready');
    },
  ],
  'stock-uvicorn-drains': startUvicornFromCode,
  'stock-uvicorn-exits': startUvicornFromCode,
  'stock-uvicorn-post': startUvicornFromCode,
  'stream-outlasts-server-timeout': ['pass --graceful-timeout 25', swap(/^2$/, '25')],
  'worker-crash-loop': ['mend the error that ends it', swap('process.env.RESTARTED', 'false')],
  'worker-ignores-signal': ['Begin the script with', (twin) => twin.replace('while true', `${twin.code}; while true`)],
  // Its fix only lets the run begin. The next is that of slow-reply-outlasts-grace.
  'stream-outlasts-grace': [
    'pass --request-timeout 60s',
    ({ flags, pod }) => {
      flags.push('--request-timeout', '60s');
      pod.terminationGracePeriodSeconds = 60;
    },
  ],
};
