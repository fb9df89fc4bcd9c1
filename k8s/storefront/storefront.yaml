# The sample's front door: an nginx that passes every request on to order-service.
apiVersion: apps/v1
kind: Deployment
metadata: { name: storefront }
spec:
  replicas: 2
  strategy: { rollingUpdate: { maxUnavailable: 0, maxSurge: 1 } }
  selector: { matchLabels: { app: storefront } }
  template:
    metadata: { labels: { app: storefront } }
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: nginx
          image: nginx:1.28-alpine
          command: [nginx, -e, stderr, -c, /etc/storefront/nginx.conf]
          ports: [{ name: http, containerPort: 8080 }]
          lifecycle:
            # nginx drains on SIGQUIT, and not on SIGTERM.
            preStop: { exec: { command: [sh, -c, "sleep 10; kill -QUIT 1; sleep 25"] } }
          readinessProbe: { httpGet: { path: /health/ready, port: http }, periodSeconds: 2, timeoutSeconds: 2 }
          livenessProbe: { httpGet: { path: /health/live, port: http }, initialDelaySeconds: 15, timeoutSeconds: 2 }
          volumeMounts: [{ name: config, mountPath: /etc/storefront }]
      volumes: [{ name: config, configMap: { name: storefront } }]
---
apiVersion: v1
kind: Service
metadata: { name: storefront }
spec: { type: NodePort, selector: { app: storefront }, ports: [{ name: http, port: 80, targetPort: http }] }
---
apiVersion: v1
kind: ConfigMap
metadata: { name: storefront }
data:
  nginx.conf: |
    daemon off;
    pid /tmp/nginx.pid;
    events {}
    http {
      access_log off;
      server {
        listen 8080;
        location /health/ { return 200; }
        location / { proxy_pass http://order-service; }
      }
    }
