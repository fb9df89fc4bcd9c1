# Its probe checks the port, and it answers 503 for its first 4 s.
# flags: --lag 2s
# project: nightly
# verdict: fail
# cause: ready-too-early
# says: startupProbe: . httpGet: . path: /,
apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  replicas: 2
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: api
          image: lab/node:24
          command: [node, /srv/server.js]
          ports: [{ containerPort: 3000 }]
          readinessProbe: { tcpSocket: { port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: api } }]
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  selector: { app: api }
  ports: [{ port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: api }
data:
  server.js: |
    let draining = false;
    const server = require('node:http').createServer((req, res) => {
      if (draining) res.setHeader('connection', 'close');
      if (process.uptime() < 4) res.statusCode = 503;
      res.end();
    });
    server.listen(3000);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
