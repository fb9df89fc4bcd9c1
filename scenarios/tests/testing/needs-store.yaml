# A sound service that answers 500 while the only pod of its store is away.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: { name: web }
    spec:
      replicas: 2
      selector: { matchLabels: { app: web } }
      template:
        metadata: { labels: { app: web } }
        spec:
          containers:
            - name: app
              image: lab/node:24
              readinessProbe: { tcpSocket: { port: 8080 }, periodSeconds: 1 }
              lifecycle: { preStop: { sleep: { seconds: 3 } } }
              command:
                - node
                - -e
                - |
                  const server = http.createServer(async (req, res) => {
                    const found = await fetch('http://store', { signal: AbortSignal.timeout(2000) }).catch(() => {});
                    res.writeHead(found ? 200 : 500).end();
                  }).listen(8080);
                  process.on('SIGTERM', () => {
                    server.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
                    setTimeout(() => server.close(() => process.exit(0)), 1000);
                  });
  - { apiVersion: v1, kind: Service, metadata: { name: web }, spec: { selector: { app: web }, ports: [{ port: 8080 }] } }
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: { name: store }
    spec:
      selector: { matchLabels: { app: store } }
      template:
        metadata: { labels: { app: store } }
        spec:
          containers:
            - name: store
              image: lab/node:24
              command: [node, -e, "http.createServer((_, res) => res.end()).listen(80); process.on('SIGTERM', () => process.exit())"]
              readinessProbe: { tcpSocket: { port: 80 }, periodSeconds: 1 }
  - { apiVersion: v1, kind: Service, metadata: { name: store }, spec: { selector: { app: store }, ports: [{ port: 80 }] } }
