# nginx, whose hook sleeps, asks it to quit, and is still running when it does.
# flags: --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: site }
spec:
  replicas: 2
  selector: { matchLabels: { app: site } }
  template:
    metadata: { labels: { app: site } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: nginx
          image: lab/workbench:1
          command: [nginx, -c, /srv/nginx.conf, -g, "daemon off;"]
          ports: [{ containerPort: 8088 }]
          readinessProbe: { httpGet: { path: /ok, port: 8088 }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { exec: { command: [sh, -c, "sleep 4; kill -QUIT 1; while kill -0 1; do sleep 1; done"] } } }
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: site } }]
---
apiVersion: v1
kind: Service
metadata: { name: site }
spec:
  selector: { app: site }
  ports: [{ port: 8088 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: site }
data:
  nginx.conf: |
    events {}
    http {
      access_log off;
      server {
        listen 8088;
        location /ok { return 200; }
        location / { return 200 "page"; }
      }
    }
