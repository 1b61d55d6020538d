# Bring PostgreSQL, Redis and KEDA, push the image, and create these secrets:
#   eventwire         EVENTWIRE_DB, EVENTWIRE_BROKER
#   eventwire-access  EVENTWIRE_TOKEN, FLOWER_BASIC_AUTH
#   eventwire-model   OPENAI_BASE_URL, OPENAI_API_KEY (for a model server; only workers get these)
#   eventwire-worker  EVENTWIRE_WEBHOOK_SECRET, and the variables that feeds name (optional; likewise)
#   eventwire-alerts  EVENTWIRE_NOTIFY_TEAM and the like, with alerts' addresses (optional; for workers and the page)
# Your own schemas go in a ConfigMap, and are then named as schemas/recall.py:
#   kubectl create configmap eventwire-schemas --from-file=recall.py
# Then: kubectl apply -k ops/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, scheduler.yaml, web.yaml, flower.yaml, prune.yaml, autoscaling.yaml]
# components: [hosted-model]  # with EVENTWIRE_MODEL below: small workers
images:
  - {name: eventwire, newName: registry.example/eventwire, newTag: 0.3.0}
configMapGenerator:
  - name: eventwire
    literals:
      - EVENTWIRE_MODEL=
      - EVENTWIRE_SCHEMA=
      - EVENTWIRE_PUBLIC_URL=  # the page's address as its users reach it, for the links in alerts
      - EVENTWIRE_METRICS_HOST=0.0.0.0
      - EVENTWIRE_METRICS_PORT=9400
