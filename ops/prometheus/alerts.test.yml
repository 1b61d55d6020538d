# promtool test rules ops/prometheus/alerts.test.yml
rule_files: [alerts.yml]
tests:
  - name: a healthy fleet raises nothing
    interval: 1m
    input_series:
      - {series: 'eventwire_scheduler{job="any"}', values: 1x40}
      - {series: eventwire_store_up, values: 1x40}
      - {series: eventwire_workers, values: 2x40}
      - {series: eventwire_backlog_documents, values: 50x40}
      - {series: eventwire_backlog_age_seconds, values: 20x40}
      - {series: 'eventwire_documents_total{status="done"}', values: 0+100x40}
      - {series: 'eventwire_documents_total{status="failed"}', values: 0+1x40}
      - {series: 'eventwire_model_calls_total{agent="coding",model="m"}', values: 0+100x40}
      - {series: 'eventwire_model_errors_total{agent="coding",model="m",error="429"}', values: 0+5x40}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}
  - name: a broken fleet raises every alert but the one for failing documents
    interval: 1m
    input_series:
      - {series: eventwire_scheduler, values: 0x40}
      - {series: eventwire_store_up, values: 0x40}
      - {series: eventwire_workers, values: 0x40}
      - {series: eventwire_backlog_documents, values: 50x40}
      - {series: eventwire_backlog_age_seconds, values: 4000x40}
      - {series: 'eventwire_model_paused{model="m"}', values: 1x40}
      - {series: 'eventwire_work_blocked{reason="configuration"}', values: 1x40}
    promql_expr_test:
      - {expr: 'count(ALERTS{alertstate="firing"})', eval_time: 30m, exp_samples: [{labels: "{}", value: 7}]}
  - name: failing calls and documents
    interval: 1m
    input_series:
      - {series: 'eventwire_scheduler{job="any"}', values: 1x40}
      - {series: 'eventwire_documents_total{status="done"}', values: 0+100x40}
      - {series: 'eventwire_documents_total{status="failed"}', values: 0+10x40}
      - {series: 'eventwire_model_calls_total{agent="coding",model="m"}', values: 0+100x40}
      - {series: 'eventwire_model_errors_total{agent="coding",model="m",error="500"}', values: 0+50x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="EventwireDocumentsFailing"}', value: 1}
          - {labels: '{alertname="EventwireModelErrors"}', value: 1}
