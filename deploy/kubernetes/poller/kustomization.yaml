# The feed poller. Apply it beside the workers.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [deployment.yaml, volume-claim.yaml]

labels:
  - pairs: {app.kubernetes.io/name: muse-stream-poller}
    includeSelectors: true

images:
  - name: muse-stream
    newName: registry.example.com/muse-stream
    newTag: 0.1.0

# A change to either restarts the poller.
configMapGenerator:
  - name: muse-stream-poller
    literals:
      - MUSE_STREAM_BROKER=kafka.kafka.svc:9092
      - MUSE_STREAM_PREFIX=muse
# A Secret, because an address may hold a password.
secretGenerator:
  - name: muse-stream-feeds
    files: [feeds/feeds.txt]
