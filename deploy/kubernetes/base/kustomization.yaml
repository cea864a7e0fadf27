apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [deployment.yaml, service.yaml, disruption-budget.yaml]

labels:
  - pairs: {app.kubernetes.io/name: muse-stream}
    includeSelectors: true

images:
  - name: muse-stream
    newName: registry.example.com/muse-stream
    newTag: 0.1.0

# Any other setting goes here too. A change restarts the workers one by one.
configMapGenerator:
  - name: muse-stream
    literals:
      - MUSE_STREAM_BROKER=kafka.kafka.svc:9092
      - MUSE_STREAM_PREFIX=muse
      - MUSE_STREAM_ALERTS=false
