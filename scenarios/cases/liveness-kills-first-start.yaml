# Every pod takes 12 s to listen, and the liveness probe restarts it after 4 s, so none is ever ready.
# flags: --lag 3s --ready-timeout 25s
# project: nightly
# verdict: inconclusive
# cause: liveness-killed
# says: startupProbe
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
          livenessProbe: { httpGet: { path: /live, port: 8080 }, periodSeconds: 2, failureThreshold: 2, timeoutSeconds: 3 }
          command:
            - node
            - -e
            - |
              const server = http.createServer((req, res) => res.end('ok'));
              setTimeout(() => server.listen(8080), 12000);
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
