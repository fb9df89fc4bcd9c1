# A throwaway database for the order-service's scenarios. Its data ends with its pod.
# DATABASE_URL=postgres://orders:orders@postgres/orders
apiVersion: apps/v1
kind: Deployment
metadata:
  name: postgres
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels:
      app: postgres
  template:
    metadata:
      labels:
        app: postgres
    spec:
      terminationGracePeriodSeconds: 5
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        runAsGroup: 999
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: postgres
          image: postgres:17
          imagePullPolicy: IfNotPresent
          args: [-c, fsync=off, -c, jit=off]
          env:
            - { name: POSTGRES_USER, value: orders }
            - { name: POSTGRES_PASSWORD, value: orders }
            - { name: POSTGRES_DB, value: orders }
            # Below the mount, because the server must own its folder.
            - { name: PGDATA, value: /var/lib/postgresql/data/orders }
          ports:
            - name: postgres
              containerPort: 5432
          readinessProbe:
            exec:
              # Over TCP, because the official image first runs a temporary server on its socket alone.
              command: [pg_isready, -q, -h, 127.0.0.1, -U, orders]
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 10
          resources:
            requests:
              cpu: 25m
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: data
              mountPath: /var/lib/postgresql/data
      volumes:
        - name: data
          emptyDir: {}
---
apiVersion: v1
kind: Service
metadata:
  name: postgres
spec:
  selector:
    app: postgres
  ports:
    - name: postgres
      port: 5432
