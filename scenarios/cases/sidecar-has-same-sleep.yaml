# Drains well, and needs a cache that has the same sleep and then exits at once.
# flags: --lag 2s
# project: nightly
# verdict: fail
# cause: sidecar-order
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
          readinessProbe: { httpGet: { path: /ready, port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
        - name: cache
          image: lab/node:24
          command: [node, -e, "net.createServer((s) => s.end()).listen(9000); process.on('SIGTERM', () => process.exit())"]
          readinessProbe: { tcpSocket: { port: 9000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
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
      require('node:net').connect(9000, '127.0.0.1').resume()
        .on('error', () => (res.statusCode = 500))
        .on('close', () => res.end());
    });
    server.listen(3000);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
