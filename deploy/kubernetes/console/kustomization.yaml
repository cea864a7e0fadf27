# The console. Apply it beside the workers.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [deployment.yaml, service.yaml, volume-claim.yaml]

labels:
  - pairs: {app.kubernetes.io/name: muse-stream-console}
    includeSelectors: true

images:
  - name: muse-stream
    newName: registry.example.com/muse-stream
    newTag: 0.1.0

# Repeat here the workers' settings for reading documents and for lengths.
configMapGenerator:
  - name: muse-stream-console
    literals:
      - MUSE_STREAM_BROKER=kafka.kafka.svc:9092
      - MUSE_STREAM_PREFIX=muse
