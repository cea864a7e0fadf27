# The base, with stories turned on.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization

resources: [../base]

configMapGenerator:
  - name: muse-stream
    behavior: merge
    literals:
      - MUSE_STREAM_STORIES=true
      - MUSE_STREAM_STORY_MEMORY=750

patches:
  # Any pod may be given all the stories, so each needs room for them.
  - target: {kind: Deployment, name: muse-stream}
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value: {requests: {cpu: "1", memory: 1536Mi}, limits: {memory: 2Gi}}
