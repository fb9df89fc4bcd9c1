# Answers 400 to every request in the half second between the signal and the closing of its port.
# project: nightly
# verdict: fail
# cause: errors-while-draining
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
              let draining = false;
              const server = http.createServer((req, res) => {
                if (draining) res.writeHead(400, { connection: 'close' });
                res.end();
              }).listen(8080);
              process.on('SIGTERM', () => {
                draining = true;
                setTimeout(() => server.close(() => process.exit(0)), 500);
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
