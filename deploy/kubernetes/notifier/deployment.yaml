apiVersion: apps/v1
kind: Deployment
metadata:
  name: muse-stream-notifier
spec:
  # The alerts topic has one partition, so a second replica would have nothing to do.
  replicas: 1
  strategy: {type: Recreate}
  template:
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: notifier
          image: muse-stream
          args: [notify]
          envFrom:
            - configMapRef: {name: muse-stream-notifier}
            # It holds MUSE_STREAM_WEBHOOK, and MUSE_STREAM_SIGNING_SECRET if bodies are signed.
            - secretRef: {name: muse-stream-webhook}
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: kafka, mountPath: /etc/muse-stream, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        - name: kafka
          secret: {secretName: muse-stream-kafka, optional: true, defaultMode: 288}  # 0440
