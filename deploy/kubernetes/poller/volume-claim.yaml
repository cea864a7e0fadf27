apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: muse-stream-poller
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 2Gi}
