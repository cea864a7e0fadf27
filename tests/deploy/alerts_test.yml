# For `promtool test rules`. Each alert is silent on a near miss, then fires.
rule_files: [../../deploy/prometheus/alerts.yml]

tests:
  - interval: 1m
    input_series:
      - {series: 'muse_stream_stalled{job="m", instance="a"}', values: 0x9 stale}
      - {series: 'up{job="m", instance="a"}', values: 1x9 0x20}
      - {series: 'up{job="other", instance="b"}', values: 0x30}
    alert_rule_test:
      - {alertname: MuseStreamNoWorkers, eval_time: 11m}
      - alertname: MuseStreamNoWorkers
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations: {summary: No worker is being scraped.}
      - {alertname: MuseStreamWorkerDown, eval_time: 13m}
      - alertname: MuseStreamWorkerDown
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: m, instance: a}
            exp_annotations: {summary: a does not answer.}

  - interval: 1m
    input_series:
      - {series: 'muse_stream_stalled{job="idle"}', values: 0x10}
      - {series: 'muse_stream_lag{job="idle"}', values: 0x10}
      - {series: 'muse_stream_stalled{job="waiting"}', values: 0x10}
    alert_rule_test:
      - alertname: MuseStreamNotReading
        eval_time: 8m
        exp_alerts:
          - exp_labels: {severity: critical, job: waiting}
            exp_annotations: {summary: "Workers run, but none reads documents."}

  - name: one short stall, then a stall that restarts do not cure
    interval: 1m
    input_series:
      - {series: 'muse_stream_stalled{job="m"}', values: 1 0x9 1 0 1 0 1 0 1 0 1}
    alert_rule_test:
      - {alertname: MuseStreamStalled, eval_time: 5m}
      - alertname: MuseStreamStalled
        eval_time: 17m
        exp_alerts:
          - exp_labels: {severity: critical, job: m}
            exp_annotations: {summary: A worker has work and makes no progress.}

  - interval: 1m
    input_series:
      - {series: 'muse_stream_lag{job="draining"}', values: 900000-1000x40}
      - {series: 'muse_stream_lag{job="small"}', values: 0+100x40}
      - {series: 'muse_stream_lag{job="growing", partition="0"}', values: 0+500x40}
      - {series: 'muse_stream_lag{job="growing", partition="1"}', values: 0+500x40}
    alert_rule_test:
      - {alertname: MuseStreamFallingBehind, eval_time: 15m}
      - alertname: MuseStreamFallingBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, job: growing}
            exp_annotations: {summary: "30k documents wait, and the backlog is not shrinking."}

  - interval: 1m
    input_series:
      - {series: 'muse_stream_documents_total{job="few"}', values: 0+1000x30}
      - {series: 'muse_stream_dead_letters_total{job="few", code="empty_text"}', values: 0+5x30}
      - {series: 'muse_stream_documents_total{job="many"}', values: 0+1000x30}
      - {series: 'muse_stream_dead_letters_total{job="many", code="invalid_json"}', values: 0+50x30}
      - {series: 'muse_stream_dead_letters_total{job="bug", code="internal_error"}', values: 0x20 1x10}
    alert_rule_test:
      - alertname: MuseStreamDeadLetters
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: many}
            exp_annotations: {summary: 5% of the documents become dead letters.}
      - {alertname: MuseStreamInternalErrors, eval_time: 15m}
      - alertname: MuseStreamInternalErrors
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: bug}
            exp_annotations: {summary: The summarizer failed on a valid document.}

  - interval: 1m
    input_series:
      - {series: 'muse_stream_expired_records_total{job="m"}', values: 0x5 40x60}
      - {series: 'muse_stream_control_refusals_total{job="m"}', values: 0x5 1x60}
      - {series: 'muse_stream_control_problems{job="m"}', values: 0x5 1x60}
    alert_rule_test:
      - {alertname: MuseStreamRecordsExpired, eval_time: 60m}
      - alertname: MuseStreamRecordsExpired
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: critical, job: m}
            exp_annotations: {summary: The broker deleted documents before they were read.}
      - {alertname: MuseStreamControlRefused, eval_time: 60m}
      - alertname: MuseStreamControlRefused
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: m}
            exp_annotations: {summary: A control message was refused.}
      - {alertname: MuseStreamControlProblem, eval_time: 7m}
      - alertname: MuseStreamControlProblem
        eval_time: 60m
        exp_alerts:
          - exp_labels: {severity: warning, job: m}
            exp_annotations:
              summary: A worker cannot follow the control log, or the topic is set up to lose it.

  - interval: 1m
    input_series:
      - {series: 'muse_stream_model_info{job="same", instance="a", model="x", role="default"}', values: 1x30}
      - {series: 'muse_stream_model_info{job="same", instance="b", model="x", role="default"}', values: 1x30}
      - {series: 'muse_stream_model_info{job="same", instance="b", model="y", role="canary"}', values: 1x30}
      - {series: 'muse_stream_model_info{job="split", instance="c", model="x", role="default"}', values: 1x30}
      - {series: 'muse_stream_model_info{job="split", instance="d", model="y", role="default"}', values: 1x30}
    alert_rule_test:
      - alertname: MuseStreamModelsDiffer
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, job: split}
            exp_annotations: {summary: Workers run 2 different default models.}

  - name: a worker that starts after an outage has counted before its first scrape
    interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="m", instance="a"}', values: _x60 3590x60}
      - {series: 'muse_stream_expired_records_total{job="m", instance="a"}', values: _x60 40x60}
      - {series: 'muse_stream_dead_letters_total{job="m", instance="a", code="worker_crashed"}', values: _x60 1x60}
      - {series: 'muse_stream_control_refusals_total{job="m", instance="a"}', values: _x60 1x60}
    alert_rule_test:
      - {alertname: MuseStreamRecordsExpired, eval_time: 95m}
      - alertname: MuseStreamRecordsExpired
        eval_time: 62m
        exp_alerts:
          - exp_labels: {severity: critical, job: m}
            exp_annotations: {summary: The broker deleted documents before they were read.}
      - alertname: MuseStreamInternalErrors
        eval_time: 62m
        exp_alerts:
          - exp_labels: {severity: warning, job: m}
            exp_annotations: {summary: The summarizer failed on a valid document.}
      - alertname: MuseStreamControlRefused
        eval_time: 62m
        exp_alerts:
          - exp_labels: {severity: warning, job: m}
            exp_annotations: {summary: A control message was refused.}

  - interval: 1m
    input_series:
      - {series: 'muse_stream_stories_ended_total{job="m", reason="window"}', values: 0+50x20}
      - {series: 'muse_stream_stories_ended_total{job="m", reason="memory"}', values: 0x10 5x10}
    alert_rule_test:
      - {alertname: MuseStreamStoriesEvicted, eval_time: 9m}
      - alertname: MuseStreamStoriesEvicted
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, job: m}
            exp_annotations: {summary: "Stories end before their window, because their memory is full."}
