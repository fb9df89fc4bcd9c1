# Three sync workers that manage about 25 requests a second between them.
# flags: --path /report --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: api }
spec:
  replicas: 3
  selector: { matchLabels: { app: api } }
  template:
    metadata: { labels: { app: api } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: api
          image: lab/workbench:1
          command: [gunicorn, --chdir, /srv, --bind, ":9001", "app:app"]
          ports: [{ containerPort: 9001 }]
          readinessProbe: { httpGet: { path: /, port: 9001 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { sleep: { seconds: 4 } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: api } }]
---
apiVersion: v1
kind: Service
metadata: { name: api }
spec:
  selector: { app: api }
  ports: [{ port: 9001 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: api }
data:
  app.py: |
    import time
    def app(environ, start):
        if environ['PATH_INFO'] == '/report':
            time.sleep(0.12)
        start('200 OK', [('Content-Length', '0')])
        return []
