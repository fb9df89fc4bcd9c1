# Hangs up on the 15 ms requests that are in flight at the signal, and then closes properly.
# project: nightly
# verdict: fail
# cause: requests-cut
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
              const running = new Set();
              let draining = false;
              const server = http.createServer((req, res) => {
                if (draining) res.setHeader('connection', 'close');
                if (req.url !== '/') return res.end();
                running.add(req.socket);
                setTimeout(() => (running.delete(req.socket), res.end('ok')), 15);
              }).listen(8080);
              process.on('SIGTERM', () => {
                draining = true;
                for (const socket of running) socket.destroy();
                server.close(() => process.exit(0));
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
