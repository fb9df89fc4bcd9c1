apiVersion: apps/v1
kind: Deployment
metadata:
  name: recipe-python
  annotations:
    no502.dev/shutdown-budget: "linger=1s, http=25s"
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: recipe-python }
  template:
    metadata:
      labels: { app: recipe-python }
    spec:
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: app
          image: no502-recipe-python:1
          ports:
            - { name: http, containerPort: 8080 }
          lifecycle:
            # Routes learn of a deletion late. The pod serves as before until they have.
            preStop:
              sleep: { seconds: 10 }
          readinessProbe:
            httpGet: { path: /health/ready, port: http }
            periodSeconds: 5
            timeoutSeconds: 2
            failureThreshold: 2
          livenessProbe:
            httpGet: { path: /health/live, port: http }
            initialDelaySeconds: 15
            periodSeconds: 10
            timeoutSeconds: 2
            failureThreshold: 3
          resources:
            requests: { cpu: 25m, memory: 64Mi }
            limits: { memory: 192Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: recipe-python
spec:
  selector: { app: recipe-python }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: recipe-python
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: recipe-python }
