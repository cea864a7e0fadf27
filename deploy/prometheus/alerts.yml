# docs/operations.md says what to do for each alert. Each `job` is taken to be one consumer group.
groups:
  - name: muse-stream
    rules:
      - alert: MuseStreamNoWorkers
        expr: absent(muse_stream_stalled)
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No worker is being scraped.}

      - alert: MuseStreamWorkerDown
        # Knows a worker by its metrics, so the job can have any name.
        expr: up == 0 and on (job, instance) last_over_time(muse_stream_stalled[1d])
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.instance }} does not answer."}

      - alert: MuseStreamNotReading
        # A worker that waits for the broker at start is healthy, and owns no partition to report lag for.
        expr: count by (job) (muse_stream_stalled) unless count by (job) (muse_stream_lag)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "Workers run, but none reads documents."}

      - alert: MuseStreamStalled
        # The window outlasts the restarts that a liveness probe makes.
        expr: max by (job) (max_over_time(muse_stream_stalled[3m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: A worker has work and makes no progress.}

      - alert: MuseStreamFallingBehind
        expr: >-
          sum by (job) (muse_stream_lag) > 10000
          unless sum by (job) (muse_stream_lag) < sum by (job) (muse_stream_lag offset 10m)
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanize }} documents wait, and the backlog is not shrinking."}

      - alert: MuseStreamRecordsExpired
        # A new process may have counted before its first scrape, which increase() would not see.
        expr: >-
          sum by (job) (
            (muse_stream_expired_records_total and on (job, instance) time() - process_start_time_seconds < 1800)
            or increase(muse_stream_expired_records_total[30m])
          ) > 0
        labels: {severity: critical}
        annotations: {summary: The broker deleted documents before they were read.}

      - alert: MuseStreamDeadLetters
        expr: >-
          sum by (job) (rate(muse_stream_dead_letters_total[10m]))
          / sum by (job) (rate(muse_stream_documents_total[10m])) > 0.01
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $value | humanizePercentage }} of the documents become dead letters."}

      - alert: MuseStreamInternalErrors
        expr: >-
          sum by (job) (
            (muse_stream_dead_letters_total{code=~"internal_error|worker_crashed"}
              and on (job, instance) time() - process_start_time_seconds < 1800)
            or increase(muse_stream_dead_letters_total{code=~"internal_error|worker_crashed"}[30m])
          ) > 0
        labels: {severity: warning}
        annotations: {summary: The summarizer failed on a valid document.}

      - alert: MuseStreamControlRefused
        expr: >-
          sum by (job) (
            (muse_stream_control_refusals_total and on (job, instance) time() - process_start_time_seconds < 900)
            or increase(muse_stream_control_refusals_total[15m])
          ) > 0
        labels: {severity: warning}
        annotations: {summary: A control message was refused.}

      - alert: MuseStreamControlProblem
        expr: max by (job) (muse_stream_control_problems) > 0
        for: 5m
        labels: {severity: warning}
        annotations: {summary: "A worker cannot follow the control log, or the topic is set up to lose it."}

      - alert: MuseStreamModelsDiffer
        expr: count by (job) (count by (job, model) (muse_stream_model_info{role="default"})) > 1
        for: 15m
        labels: {severity: warning}
        annotations: {summary: "Workers run {{ $value }} different default models."}

      - alert: MuseStreamStoriesEvicted
        expr: sum by (job) (increase(muse_stream_stories_ended_total{reason="memory"}[30m])) > 0
        labels: {severity: warning}
        annotations: {summary: "Stories end before their window, because their memory is full."}
