# Serves only its readiness path, which rightly turns 503. It has a Secret, an autoscaler and a kind that the cluster lacks.
# flags: --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: api, namespace: default }
spec:
  replicas: 9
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
          readinessProbe: { httpGet: { path: /readyz, port: 3000 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          envFrom: [{ secretRef: { name: api } }]
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: api } }]
---
apiVersion: v1
kind: Service
metadata: { name: api, namespace: default }
spec:
  selector: { app: api }
  ports: [{ port: 3000 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: api, namespace: default }
data:
  server.js: |
    let draining = false;
    const server = require('node:http').createServer((req, res) => {
      if (draining) res.setHeader('connection', 'close');
      res.statusCode = req.url !== '/readyz' ? 404 : draining ? 503 : 200;
      res.end();
    });
    server.listen(3000);
    process.on('SIGTERM', () => {
      draining = true;
      setTimeout(() => server.close(() => console.log(`shutdown with ${process.env.TOKEN}`)), 1000);
    });
---
apiVersion: v1
kind: Secret
metadata: { name: api, namespace: default }
stringData: { TOKEN: not-for-reports }
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: { name: api, namespace: default }
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: api }
  minReplicas: 2
  maxReplicas: 9
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata: { name: api, namespace: default }
spec: { selector: { matchLabels: { app: api } } }
