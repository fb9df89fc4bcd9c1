# A worker with no Service, which logs how long its shutdown took.
# flags: --lag 2s
# project: nightly
# verdict: pass
apiVersion: apps/v1
kind: Deployment
metadata: { name: worker }
spec:
  replicas: 1
  selector: { matchLabels: { app: worker } }
  template:
    metadata: { labels: { app: worker } }
    spec:
      terminationGracePeriodSeconds: 15
      containers:
        - name: worker
          image: lab/workbench:1
          command: [sh, /srv/work.sh]
          volumeMounts: [{ name: files, mountPath: /srv }]
      volumes: [{ name: files, configMap: { name: worker } }]
---
apiVersion: v1
kind: ConfigMap
metadata: { name: worker }
data:
  work.sh: |
    trap 'sleep 0.4; echo "level=info msg=shutdown_complete duration_s=0.4"; exit 0' TERM
    while true; do sleep 0.1; done
