apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: order-service
  labels:
    app: order-service
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app: order-service
