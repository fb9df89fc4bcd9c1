# api outlasts the lag, and then exits with the requests of its kept-alive caller in flight.
# flags: --lag 3s
# workloads: front=pass api=requests-cut
apiVersion: apps/v1
kind: Deployment
metadata: { name: front }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: front } }
  template:
    metadata: { labels: { app: front } }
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
              const agent = new http.Agent({ keepAlive: true, scheduling: 'fifo', timeout: 500 });
              const server = http.createServer((req, res) => {
                const reply = (status) => res.headersSent || res.writeHead(status, draining ? { connection: 'close' } : {}).end();
                if (req.url === '/ready') return reply(200);
                http.get('http://api/', { agent }, (answer) => answer.resume().on('end', () => reply(answer.statusCode))).on('error', () => reply(502));
              }).listen(8080);
              process.on('SIGTERM', () => { draining = true; setTimeout(() => server.close(() => process.exit(0)), 1000); });
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: front }
spec: { selector: { app: front }, ports: [{ port: 80, targetPort: http }], type: NodePort }
---
apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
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
              process.on('SIGTERM', () => { process.exit(0); });
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec: { selector: { app: api }, ports: [{ port: 80, targetPort: http }] }
