# A reply takes 7 s and the server waits for it, but the grace period leaves 4 s after the sleep.
# flags: --path /report --lag 3s --rate 30
# project: nightly
# verdict: fail
# cause: grace-exceeded
# says: terminationGracePeriodSeconds: 60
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
      terminationGracePeriodSeconds: 9
      containers:
        - name: app
          image: lab/node:24
          readinessProbe: { httpGet: { path: /ready, port: 8080 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          command:
            - node
            - -e
            - |
              const server = http.createServer((req, res) => setTimeout(() => res.end('ok'), req.url === '/report' ? 7000 : 0)).listen(8080);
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
