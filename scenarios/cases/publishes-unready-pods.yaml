# A sound StatefulSet with a true probe, whose Service has publishNotReadyAddresses and so sends to pods that start or stop.
# flags: --path /task --lag 3s
# project: nightly
# verdict: fail
# cause: ready-too-early|routing-lag
# says: publishNotReadyAddresses
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: web }
spec:
  replicas: 2
  serviceName: web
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
          volumeMounts: [{ name: app, mountPath: /app }]
      volumes: [{ name: app, configMap: { name: web } }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: http }]
  publishNotReadyAddresses: true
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
    setTimeout(() => server.listen(8080), 3000);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
