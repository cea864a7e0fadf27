apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: muse-stream
spec:
  scaleTargetRef: {name: muse-stream}
  minReplicaCount: 2
  # KEDA also stops at the number of input partitions.
  maxReplicaCount: 48
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        # Workers that keep up show no lag however busy they are, so they leave one at a time.
        scaleDown:
          stabilizationWindowSeconds: 600
          policies:
            - {type: Pods, value: 1, periodSeconds: 300}
  triggers:
    - type: kafka
      metadata:
        bootstrapServersFromEnv: MUSE_STREAM_BROKER
        consumerGroupFromEnv: MUSE_STREAM_PREFIX
        lagThreshold: "10000"  # waiting documents for each worker
        offsetResetPolicy: earliest
