# Destroys each socket with no request on it, and exits when the rest are done. Only a slow request can show that it drains.
# flags: --path /task
# project: nightly
# verdict: pass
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
                res.on('finish', () => (server.listening ? busy.set(req.socket, false) : req.socket.end()));
                setTimeout(() => res.end('ok'), req.url === '/task' ? 100 : 0);
              }).listen(8080);
              server.on('connection', (socket) => busy.set(socket.on('close', () => busy.delete(socket)), false));
              process.on('SIGTERM', () => {
                server.close(() => process.exit(0));
                for (const [socket, isBusy] of busy) if (!isBusy) socket.destroy();
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
