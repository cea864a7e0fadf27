apiVersion: apps/v1
kind: Deployment
metadata:
  name: muse-stream-console
spec:
  # The marks are in one SQLite file.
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
        - name: console
          image: muse-stream
          args: [console, --marks, /opt/muse-stream/state/marks.sqlite]
          env:
            # Without a token of its own, the console would make one up and print it to the log.
            - name: MUSE_STREAM_TOKEN
              valueFrom:
                secretKeyRef: {name: muse-stream-console, key: token}
          envFrom:
            - configMapRef: {name: muse-stream-console}
          ports:
            - {name: http, containerPort: 6067}
          # The page needs no token, and is served while the broker is down so that it can say so.
          readinessProbe:
            httpGet: {path: /, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 200m, memory: 512Mi}
            limits: {memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
            - {name: state, mountPath: /opt/muse-stream/state}
            - {name: kafka, mountPath: /etc/muse-stream, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        - name: state
          persistentVolumeClaim: {claimName: muse-stream-console}
        - name: kafka
          secret: {secretName: muse-stream-kafka, optional: true, defaultMode: 288}  # 0440
