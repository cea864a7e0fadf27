# Plain HTTP, inside the cluster only. Reach it with `kubectl port-forward`, or an Ingress that adds TLS.
apiVersion: v1
kind: Service
metadata:
  name: muse-stream-console
spec:
  ports:
    - {name: http, port: 6067, targetPort: http}
