# The server drains well, and the shell that started it exits on the signal.
# flags: --lag 3s
# project: nightly
# verdict: fail
# cause: requests-cut
# says: exec before the command that starts node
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
          command: [sh, -c, 'trap "exit 0" TERM; node -e "$SERVER" & wait']
          env:
          - name: SERVER
            value: |
              const server = http.createServer((req, res) => setTimeout(() => res.end('ok'), 200)).listen(8080);
              process.on('SIGTERM', () => {
                server.prependListener('request', (_, reply) => reply.setHeader('connection', 'close'));
                setTimeout(() => server.close(() => process.exit(0)), 1000);
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
