# Twin of gunicorn-backlog: the sleep outlasts the lag and the queue.
# flags: --path /task --lag 3s --rate 30
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: web }
spec:
  replicas: 3
  strategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }
  selector: { matchLabels: { app: web } }
  template:
    metadata: { labels: { app: web } }
    spec:
      terminationGracePeriodSeconds: 16
      containers:
        - name: app
          image: lab/workbench:1
          command: [gunicorn, --chdir, /app, --bind, ':8080', --workers, '1', 'app:app']
          ports: [{ name: http, containerPort: 8080 }]
          readinessProbe: { httpGet: { path: /ready, port: http }, periodSeconds: 1, timeoutSeconds: 6 }
          lifecycle: { preStop: { sleep: { seconds: 8 } } }
          volumeMounts: [{ name: app, mountPath: /app }]
      volumes: [{ name: app, configMap: { name: web } }]
---
apiVersion: v1
kind: Service
metadata: { name: web }
spec:
  selector: { app: web }
  ports: [{ port: 80, targetPort: http }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: web }
data:
  app.py: |
    import time
    last = 0
    def app(environ, start):
        global last
        if environ['PATH_INFO'] == '/task' and time.time() - last > 0.5:
            time.sleep(3)  # now and then a slow report, behind which the others queue
            last = time.time()
        start('200 OK', [('Content-Length', '4')])
        return [b'done']
