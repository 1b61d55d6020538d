# For a Prometheus on the Compose network, where a service's name resolves to each of its containers.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: eventwire-worker
    dns_sd_configs: [{names: [worker], type: A, port: 9400}]
  - job_name: eventwire-scheduler
    dns_sd_configs: [{names: [scheduler], type: A, port: 9400}]
