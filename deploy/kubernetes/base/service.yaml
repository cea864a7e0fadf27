# For POST /v1/summarize. The stream needs no Service.
apiVersion: v1
kind: Service
metadata:
  name: muse-stream
spec:
  ports:
    - {name: http, port: 6066, targetPort: http}
