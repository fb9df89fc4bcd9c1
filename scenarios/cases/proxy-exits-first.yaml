# The application has its sleep, and the nginx in front of it, which drains on SIGQUIT, has none.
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
          readinessProbe: { httpGet: { path: /, port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
        - name: proxy
          image: lab/workbench:1
          command: [sh, -c, "nginx -c /srv/nginx.conf -g 'daemon off;' & trap 'kill -QUIT $!' TERM; wait; wait"]
          ports: [{ containerPort: 8000 }]
          readinessProbe: { httpGet: { path: /ok, port: 8000 }, periodSeconds: 1, timeoutSeconds: 3 }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: api } }]
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  selector: { app: api }
  ports: [{ port: 8000 }]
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
  nginx.conf: |
    events {}
    http {
      access_log off;
      server {
        listen 8000;
        location /ok { return 200; }
        location / { proxy_pass http://127.0.0.1:3000; }
      }
    }
