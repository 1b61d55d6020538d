# Metrics that come from the store are the same in every process, so they take max(); a process's own take sum().
# ops/runbook.md has a row for each alert.
groups:
  - name: eventwire
    rules:
      - alert: EventwireStoreDown
        expr: max(eventwire_store_up) == 0
        for: 2m
        labels: {severity: critical}
        annotations: {summary: No process can reach the store.}
      - alert: EventwireNoWorkers
        expr: max(eventwire_workers) == 0
        for: 5m
        labels: {severity: critical}
        annotations: {summary: No worker has a current heartbeat.}
      - alert: EventwireSchedulerDown
        expr: absent(eventwire_scheduler == 1)
        for: 5m
        labels: {severity: critical}
        annotations: {summary: "No scheduler runs, so no feed is polled and no webhook is sent."}
      - alert: EventwireStalled
        expr: max(eventwire_backlog_documents) > 0 unless sum(increase(eventwire_documents_total[10m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations: {summary: Documents are waiting and none has finished.}
      - alert: EventwireWorkBlocked
        expr: max by (reason) (eventwire_work_blocked{reason!="silence"}) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "Some work cannot move ({{ $labels.reason }})."}
      - alert: EventwireBacklogOld
        expr: max(eventwire_backlog_age_seconds) > 3600
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "The oldest document has waited {{ $value | humanizeDuration }}."}
      - alert: EventwireModelErrors
        expr: |
          sum by (model) (max by (agent, model, error) (rate(eventwire_model_errors_total[10m])))
            > 0.25 * sum by (model) (max by (agent, model) (rate(eventwire_model_calls_total[10m])))
          or max by (model) (eventwire_model_paused) == 1
        for: 10m
        labels: {severity: warning}
        annotations: {summary: "{{ $labels.model }} is paused, or fails over a fifth of its calls."}
      - alert: EventwireDocumentsFailing
        expr: |
          sum(rate(eventwire_documents_total{status=~"failed|partial"}[30m]))
            > 0.05 * sum(rate(eventwire_documents_total[30m]))
        for: 15m
        labels: {severity: warning}
        annotations: {summary: Over 5% of documents end as failed or partial.}
