apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: muse-stream
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: muse-stream}
