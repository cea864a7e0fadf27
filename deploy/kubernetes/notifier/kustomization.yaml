# Posts alerts to one webhook. Apply it beside workers that have MUSE_STREAM_ALERTS=true.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [deployment.yaml]

labels:
  - pairs: {app.kubernetes.io/name: muse-stream-notifier}
    includeSelectors: true

images:
  - name: muse-stream
    newName: registry.example.com/muse-stream
    newTag: 0.1.0

configMapGenerator:
  - name: muse-stream-notifier
    literals:
      - MUSE_STREAM_BROKER=kafka.kafka.svc:9092
      - MUSE_STREAM_PREFIX=muse
      - MUSE_STREAM_NOTIFY_FORMAT=json
      # With true here and on the workers, a story's reprints are one alert.
      - MUSE_STREAM_STORIES=false
