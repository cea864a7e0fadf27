# The base, scaled on consumer lag. The cluster needs KEDA.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [../base, scaled-object.yaml]

patches:
  # Otherwise each apply would reset what the autoscaler chose.
  - target: {kind: Deployment, name: muse-stream}
    patch: '[{"op": "remove", "path": "/spec/replicas"}]'
