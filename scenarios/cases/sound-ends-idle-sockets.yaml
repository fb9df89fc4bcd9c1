# Counts its requests in flight, and shuts its side of every other connection, as some shutdown libraries do.
# project: nightly
# verdict: inconclusive
# cause: missing-evidence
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
          command:
            - node
            - -e
            - |
              const busy = new Map();
              const server = http.createServer((req, res) => {
                busy.set(req.socket, true);
                res.on('finish', () => (server.listening ? busy.set(req.socket, false) : req.socket.end())).end('ok');
              }).listen(8080);
              server.on('connection', (socket) => busy.set(socket.on('close', () => busy.delete(socket)), false));
              process.on('SIGTERM', () => {
                server.close(() => process.exit(0));
                for (const [socket, isBusy] of busy) if (!isBusy) socket.end();
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
