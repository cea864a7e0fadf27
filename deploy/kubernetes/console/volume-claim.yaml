apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: muse-stream-console
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
