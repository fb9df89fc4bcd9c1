# reports fails now and then at rest, and feed speaks a protocol of its own. The others are still judged.
# flags: --lag 3s
# workloads: web=pass reports=unhealthy-baseline worker=pass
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
          command:
            - node
            - -e
            - |
              let draining = false;
              const server = http.createServer((req, res) => {
                const reply = (status) => res.headersSent || res.writeHead(status, draining ? { connection: 'close' } : {}).end();
                if (req.url === '/ready') return reply(200);
                setTimeout(() => reply(200), 100);
              }).listen(8080);
              process.on('SIGTERM', () => { draining = true; setTimeout(() => server.close(() => process.exit(0)), 1000); });
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }], type: NodePort }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: reports }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: reports } }
  template:
    metadata: { labels: { app: reports } }
    spec:
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command:
            - node
            - -e
            - |
              let draining = false;
              let count = 0;
              const server = http.createServer((req, res) => {
                const reply = (status) => res.headersSent || res.writeHead(status, draining ? { connection: 'close' } : {}).end();
                if (req.url === '/ready') return reply(200);
                reply(++count % 4 ? 200 : 500);
              }).listen(8080);
              process.on('SIGTERM', () => { draining = true; setTimeout(() => server.close(() => process.exit(0)), 1000); });
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: reports }
spec: { selector: { app: reports }, ports: [{ port: 80, targetPort: http }] }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: worker } }
  template:
    metadata: { labels: { app: worker } }
    spec:
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command:
            - node
            - -e
            - |
              setInterval(() => {}, 1000);
              process.on('SIGTERM', () => process.exit(0));
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: feed }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: feed } }
  template:
    metadata: { labels: { app: feed } }
    spec:
      terminationGracePeriodSeconds: 12
      containers:
        - name: app
          image: lab/node:24
          command:
            - node
            - -e
            - |
              net.createServer((socket) => socket.on('error', () => {}).end('\0\0')).listen(7000);
              process.on('SIGTERM', () => process.exit(0));
          ports: [{ name: feed, containerPort: 7000 }]
---
apiVersion: v1
kind: Service
metadata: { name: feed }
spec: { selector: { app: feed }, ports: [{ port: 7000, targetPort: feed }] }
