apiVersion: apps/v1
kind: Deployment
metadata:
  name: muse-stream-poller
spec:
  # A state file has one poller at a time.
  replicas: 1
  strategy: {type: Recreate}
  template:
    metadata:
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "6067"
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
        - name: poller
          image: muse-stream
          args: [poll, /etc/feeds/feeds.txt, --articles, --metrics-port, "6067", --state, /opt/muse-stream/state/feeds.sqlite]
          envFrom:
            - configMapRef: {name: muse-stream-poller}
          ports:
            - {name: metrics, containerPort: 6067}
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
            - {name: feeds, mountPath: /etc/feeds, readOnly: true}
            - {name: kafka, mountPath: /etc/muse-stream, readOnly: true}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 64Mi}
        - name: state
          persistentVolumeClaim: {claimName: muse-stream-poller}
        - name: feeds
          secret: {secretName: muse-stream-feeds, defaultMode: 288}  # 0440
        - name: kafka
          secret: {secretName: muse-stream-kafka, optional: true, defaultMode: 288}
