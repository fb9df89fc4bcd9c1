# Server-sent events. It ends each stream properly. With ABRUPT set, it just exits.
apiVersion: apps/v1
kind: Deployment
metadata: { name: sse }
spec:
  replicas: 2
  selector: { matchLabels: { app: sse } }
  template:
    metadata: { labels: { app: sse } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: app
          image: lab/node:24
          command: [node, /srv/server.js]
          ports: [{ containerPort: 3000 }]
          readinessProbe: { tcpSocket: { port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: sse } }]
---
apiVersion: v1
kind: Service
metadata: { name: sse }
spec:
  selector: { app: sse }
  ports: [{ port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: sse }
data:
  server.js: |
    const streams = new Set();
    const server = require('node:http').createServer((req, res) => {
      if (req.url !== '/events') return res.end();
      res.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n');
      streams.add(res.on('close', () => streams.delete(res)));
    }).listen(3000);
    process.on('SIGTERM', () => {
      if (process.env.ABRUPT) process.exit(0);
      for (const stream of streams) stream.end();
      server.close();
      setTimeout(() => process.exit(0), 1000);
    });
