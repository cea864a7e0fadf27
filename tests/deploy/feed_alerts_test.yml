rule_files: [../../deploy/prometheus/feed-alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'muse_stream_feed_failures{feed="a"}', values: 0 1 2 3}
    alert_rule_test:
      - {alertname: MuseStreamFeedFailing, eval_time: 2m}
      - alertname: MuseStreamFeedFailing
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning, feed: a}
            exp_annotations: {summary: a keeps failing.}
