# Flushes for 3 s with its event loop blocked, and exits under the requests that came meanwhile.
# project: nightly
# verdict: fail
# cause: requests-cut
# says: answered nothing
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
              const server = http.createServer((req, res) => res.end('ok')).listen(8080);
              process.on('SIGTERM', () => {
                Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
                process.exit(0);
              });
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: 8080 }]
