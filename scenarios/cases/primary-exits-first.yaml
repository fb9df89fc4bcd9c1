# Each worker drains well, and the primary of their cluster exits at once.
# flags: --lag 3s
# project: nightly
# verdict: fail
# cause: requests-cut
# says: primary
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: app
          image: lab/node:24
          readinessProbe: { httpGet: { path: /ready, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command: [sh, -c, 'echo "$SERVER" >/tmp/server.js; exec node /tmp/server.js']
          env:
          - name: SERVER
            value: |
              const cluster = require('node:cluster');
              if (cluster.isPrimary) {
                for (const _ of [1, 2]) cluster.fork();
                process.on('SIGTERM', () => process.exit(0));
              } else {
                const server = require('node:http').createServer((req, res) => setTimeout(() => res.end('ok'), 200)).listen(8080);
                process.on('SIGTERM', () => {
                  server.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
                  setTimeout(() => server.close(() => process.exit(0)), 1000);
                });
              }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
