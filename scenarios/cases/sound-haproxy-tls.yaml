# HAProxy on TLS, in a namespace of its own, with a soft stop from its hook.
# flags: --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: edge, namespace: edge }
spec:
  replicas: 2
  selector: { matchLabels: { app: edge } }
  template:
    metadata: { labels: { app: edge } }
    spec:
      terminationGracePeriodSeconds: 15
      initContainers:
        - name: certificate
          image: lab/node:24
          command:
            - sh
            - -c
            - cd /tls && openssl req -config /dev/null -x509 -newkey rsa:2048 -nodes -subj /CN=edge -keyout edge.pem.key -out edge.pem
          volumeMounts: [{ name: tls, mountPath: /tls }]
      containers:
        - name: haproxy
          image: lab/workbench:1
          command: [haproxy, -f, /srv/haproxy.cfg]
          ports: [{ containerPort: 8443 }]
          readinessProbe: { httpGet: { path: /, port: 8443, scheme: HTTPS }, periodSeconds: 1, timeoutSeconds: 3 }
          lifecycle: { preStop: { exec: { command: [sh, -c, "sleep 4; kill -USR1 1; sleep 5"] } } }
          volumeMounts: [{ name: files, mountPath: /srv }, { name: tls, mountPath: /tls }]
      volumes: [{ name: files, configMap: { name: edge } }, { name: tls, emptyDir: {} }]
---
apiVersion: v1
kind: Service
metadata: { name: edge, namespace: edge }
spec:
  selector: { app: edge }
  ports: [{ name: https, port: 8443 }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: edge, namespace: edge }
data:
  haproxy.cfg: |
    global
      maxconn 500
    frontend edge
      mode http
      timeout client 30s
      bind :8443 ssl crt /tls/edge.pem
      http-request return status 200 content-type text/plain string ok
