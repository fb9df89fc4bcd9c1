# The new version migrates for 15 s before it listens, and the liveness probe restarts it after 6 s, for ever.
# flags: --path /task --lag 3s --ready-timeout 25s
# project: nightly
# verdict: fail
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
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command: [node, /app/server.js]
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
          env:
            - name: NEW_VERSION
              valueFrom: { fieldRef: { fieldPath: "metadata.annotations['kubectl.kubernetes.io/restartedAt']" } }
          livenessProbe: { httpGet: { path: /live, port: http }, initialDelaySeconds: 3, periodSeconds: 1, timeoutSeconds: 3, failureThreshold: 3 }
          volumeMounts: [{ name: app, mountPath: /app }]
      volumes: [{ name: app, configMap: { name: web } }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: http }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  server.js: |
    const http = require('node:http');
    let draining = false;
    const server = http.createServer((req, res) => {
      const reply = (status, body = 'done') => {
        if (draining) res.setHeader('connection', 'close');
        res.statusCode = status;
        res.end(body);
      };
      req.resume();
      if (req.url !== '/task') return reply(200);
      setTimeout(() => reply(200), 200);
    });
    console.log('running migrations');
    setTimeout(() => server.listen(8080), process.env.NEW_VERSION ? 15000 : 0);
    process.on('SIGTERM', () => server.listening || process.exit(143));
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
