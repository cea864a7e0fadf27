apiVersion: 1
providers:
  - name: muse-stream
    type: file
    options:
      path: /etc/grafana/dashboards
