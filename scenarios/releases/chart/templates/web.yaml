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
                const hasColumn = async (answer) => (await answer.toArray()).join('').split('+').includes('{{ .Values.column }}');
                const ask = () => http.get('http://store:5432/', async (answer) => reply((await hasColumn(answer)) ? 200 : 500));
                setTimeout(() => ask().on('error', () => reply(502)), 100);
              }).listen(8080);
              process.on('SIGTERM', () => { draining = true; setTimeout(() => server.close(() => process.exit(0)), 1000); });
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 5 } } }
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec: { selector: { app: web }, ports: [{ port: 80, targetPort: http }] }
