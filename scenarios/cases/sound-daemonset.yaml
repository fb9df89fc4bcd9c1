# A DaemonSet behind a Service, which needs a second node to lose a pod.
# flags: --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: DaemonSet
metadata: { name: api }
spec:
  updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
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
          readinessProbe: { httpGet: { path: /, port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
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
      res.statusCode = 200;
      res.end();
    });
    server.listen(3000);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => process.exit(0)), 1000);
    });
