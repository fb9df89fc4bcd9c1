apiVersion: apps/v1
kind: Deployment
metadata:
  name: recipe-go
  annotations:
    no502.dev/shutdown-budget: "linger=1s, http=25s"
spec:
  replicas: 2
  strategy:
    type: RollingUpdate
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app: recipe-go }
  template:
    metadata:
      labels: { app: recipe-go }
    spec:
      terminationGracePeriodSeconds: 60
      securityContext:
        runAsNonRoot: true
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: app
          image: no502-recipe-go:1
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
            requests: { cpu: 25m, memory: 16Mi }
            limits: { memory: 64Mi }
          securityContext:
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
---
apiVersion: v1
kind: Service
metadata:
  name: recipe-go
spec:
  selector: { app: recipe-go }
  ports:
    - { name: http, port: 80, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: recipe-go
spec:
  maxUnavailable: 1
  selector:
    matchLabels: { app: recipe-go }
