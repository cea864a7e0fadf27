# For `muse-stream poll --metrics-port`. `muse-stream poll --status` gives the cause of a failure.
groups:
  - name: muse-stream-poller
    rules:
      - alert: MuseStreamFeedFailing
        expr: muse_stream_feed_failures >= 3
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.feed }} keeps failing."}
