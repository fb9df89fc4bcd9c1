/** A server or framework, and its own words for each cure. Lines that start with a space are code. */
export interface Stack {
  name: string;
  /** Matches one of its programs, its `Server` or `X-Powered-By` header, or else its image. */
  named?: RegExp;
  /** Matches a line of its log. */
  logs?: RegExp;
  /** Finish the requests in flight before the exit. */
  drain?: string;
  /** Warn kept connections before they are closed. */
  pause?: string;
  /** Close the connections that carry no request. */
  unused?: string;
  /** Its own limit on the drain: a flag of its command, or else a setting. */
  timeout?: { flag: string } | ((seconds: number) => string);
  /** Where open streams can be ended. */
  streams?: string;
  /** Go on serving while it drains. */
  serve?: string;
  /** Have a primary wait for its workers. */
  workers?: string;
}

/** Node's close() waits without end for a connection that has never sent a request, such as a proxy's spare one. */
const nodeHandler = (server: string, close: string, typeArgument = ''): string => `
  const sockets = new Set${typeArgument}();
  ${server}.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  process.on('SIGTERM', () => {
    ${server}.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
    setTimeout(() => ${close}, 1000);
    setTimeout(() => sockets.forEach((socket) => socket.bytesRead || socket.destroy()), 1000);
  });`;

const node = `In Node, make this the one handler of SIGTERM, with your own clean-up just before its exit:${nodeHandler('server', 'server.close(() => process.exit(0))')}`;
const fastify = `In Fastify, make this the one handler of SIGTERM:${nodeHandler('app.server', 'app.close().then(() => process.exit(0))')}`;
const nest = `In NestJS, use this in main.ts, in place of enableShutdownHooks():${nodeHandler('app.getHttpServer()', 'app.close().then(() => process.exit(0))', "<import('node:net').Socket>")}`;

const nodeWorkers = `In the primary of the cluster:
  process.on('SIGTERM', () => {
    cluster.on('exit', () => Object.keys(cluster.workers).length || process.exit(0));
    for (const worker of Object.values(cluster.workers)) worker.process.kill('SIGTERM');
  });`;

const uvicorn = `uvicorn drains by itself unless a handler of yours replaces its own, but it drops idle connections with no warning. Start it from this code:
  stopping = False
  @app.middleware("http")
  async def close_when_stopping(request, call_next):
      response = await call_next(request)
      if stopping: response.headers["connection"] = "close"
      return response
  class Server(uvicorn.Server):
      async def shutdown(self, sockets=None):
          global stopping; stopping = True
          await asyncio.sleep(1)
          await super().shutdown(sockets)
  Server(uvicorn.Config(app, host="0.0.0.0", port=PORT)).run()`;

const springPause =
  'In a listener of ContextClosedEvent, set a flag and sleep for a second, and have a servlet filter set "Connection: close" while the flag is set.';

const stopSignal = (server: string, signal: string): string =>
  `${server} drains on SIG${signal}, and cuts requests on SIGTERM. If you cannot change the image, end the preStop hook with "kill -${signal} 1; while kill -0 1; do sleep 1; done". Otherwise, in its Dockerfile:\n  STOPSIGNAL SIG${signal}`;

/** The first that a container shows is its stack, so a framework comes before what it runs on. */
export const stacks: Stack[] = [
  {
    name: 'NestJS',
    named: /^nest$/,
    logs: /\[Nest\] /,
    drain: nest,
    pause: nest,
    unused: nest,
    streams: 'In NestJS, do so in beforeApplicationShutdown().',
    serve: 'In NestJS, close them in onApplicationShutdown(): onModuleDestroy() runs before the drain.',
    workers: nodeWorkers,
  },
  {
    name: 'Fastify',
    named: /^fastify$/,
    logs: /"msg":"(Server listening at |incoming request"|request completed")/,
    drain: fastify,
    pause: fastify,
    unused: fastify,
    streams: "In Fastify, do so in a 'preClose' hook.",
    serve: "In Fastify, close them in an 'onClose' hook, and pass return503OnClosing: false to fastify().",
    workers: nodeWorkers,
  },
  {
    name: 'Node',
    named: /^(node|express)$/,
    drain: node,
    pause: node,
    unused: node,
    timeout: (seconds) =>
      `In Node, that is the timer that ends the shutdown with process.exit() or closeAllConnections(): give it ${seconds * 1000} ms.`,
    streams: `In Node, keep them in a Set. As you call server.close(), call close(1001) on each WebSocket, and end each response with its connection:
  for (const response of streams) response.end(() => response.req.socket.end());`,
    serve: "In Node, close them in server.close()'s callback.",
    workers: nodeWorkers,
  },
  {
    name: 'Spring Boot',
    named: /^spring(-boot)?$/,
    logs: /:: Spring Boot ::|\b(o\.s\.b(oot)?|org\.springframework)\./,
    drain: `${springPause} In application.properties:\n  server.shutdown=graceful`,
    pause: springPause,
    timeout: (seconds) => `In application.properties:\n  spring.lifecycle.timeout-per-shutdown-phase=${seconds}s`,
    streams: 'In Spring Boot, call complete() on each SseEmitter in a listener of ContextClosedEvent.',
  },
  {
    name: 'gunicorn',
    named: /^gunicorn$/,
    drain:
      'gunicorn drains on SIGTERM, and not on SIGINT or SIGQUIT. Remove any other STOPSIGNAL from the image, and any handler of SIGTERM from the application.',
    timeout: { flag: '--graceful-timeout' },
  },
  {
    name: 'uvicorn',
    named: /^(uvicorn|fastapi)$/,
    drain: uvicorn,
    pause: uvicorn,
    timeout: { flag: '--timeout-graceful-shutdown' },
  },
  {
    name: 'Puma',
    named: /^puma$/,
    logs: /^(\[\d+\] )?Puma starting in /,
    drain: 'Puma drains on SIGTERM, unless it is told not to wait. In config/puma.rb:\n  force_shutdown_after :forever',
    timeout: (seconds) => `In config/puma.rb:\n  force_shutdown_after ${seconds}\n  worker_shutdown_timeout ${seconds}`,
  },
  {
    name: 'Kestrel',
    named: /^kestrel$/,
    logs: /Microsoft\.Hosting\.Lifetime/,
    drain:
      'Kestrel drains on SIGTERM by itself, while app.Run() lasts. Remove any Environment.Exit() from the shutdown.',
    timeout: (seconds) =>
      `In Program.cs:\n  builder.Services.Configure<HostOptions>(host => host.ShutdownTimeout = TimeSpan.FromSeconds(${seconds}));`,
    streams: 'In ASP.NET Core, end each when IHostApplicationLifetime.ApplicationStopping is cancelled.',
  },
  {
    name: 'PHP-FPM',
    named: /^php-fpm[\d.]*$/,
    drain: `${stopSignal('PHP-FPM', 'QUIT')}\nIt waits only if php-fpm.conf has, under [global]:\n  process_control_timeout = 25s`,
    timeout: (seconds) => `In php-fpm.conf, under [global]:\n  process_control_timeout = ${seconds}s`,
  },
  {
    name: 'nginx',
    named: /^(nginx|openresty)$/,
    drain: stopSignal('nginx', 'QUIT'),
    timeout: (seconds) => `In nginx.conf:\n  worker_shutdown_timeout ${seconds}s;`,
  },
  {
    name: 'HAProxy',
    named: /^haproxy$/,
    drain: stopSignal('HAProxy', 'USR1'),
    pause: 'In haproxy.cfg, in the frontend:\n  option idle-close-on-response',
    timeout: (seconds) => `In haproxy.cfg, under global:\n  hard-stop-after ${seconds}s`,
  },
  {
    name: 'Go',
    named: /^(go|golang)$/,
    logs: /^goroutine \d+ \[|\bhttp: Server closed\b|\.go:\d+/,
    drain: `In Go, run ListenAndServe in a goroutine, and end main with:
  stop, _ := signal.NotifyContext(context.Background(), syscall.SIGTERM)
  <-stop.Done()
  deadline, cancel := context.WithTimeout(context.Background(), 25*time.Second)
  defer cancel()
  server.Shutdown(deadline)`,
    pause:
      'In Go, have a middleware set "Connection: close" once the signal has come, and call time.Sleep(time.Second) before server.Shutdown.',
    timeout: (seconds) =>
      `In Go, give server.Shutdown a deadline that the signal has not cancelled:\n  context.WithTimeout(context.Background(), ${seconds}*time.Second)`,
    streams: 'In Go, do so in a function that you give to server.RegisterOnShutdown.',
  },
];
