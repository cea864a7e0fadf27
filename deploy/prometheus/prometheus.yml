global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yml, feed-alerts.yml]

scrape_configs:
  - job_name: muse-stream
    # Compose gives the service's name one address for each replica.
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 6066
        refresh_interval: 10s

  - job_name: muse-stream-poller
    dns_sd_configs:
      - {names: [poller], type: A, port: 6067}
