# Bring PostgreSQL, Redis and KEDA, push the image, and create three secrets:
#   eventwire         EVENTWIRE_DB, EVENTWIRE_BROKER
#   eventwire-model   OPENAI_BASE_URL, OPENAI_API_KEY (only workers get these)
#   eventwire-access  EVENTWIRE_TOKEN, FLOWER_BASIC_AUTH
# Then: kubectl apply -k ops/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [worker.yaml, scheduler.yaml, web.yaml, flower.yaml, prune.yaml, autoscaling.yaml]
images:
  - {name: eventwire, newName: registry.example/eventwire, newTag: 0.1.0}
configMapGenerator:
  - name: eventwire
    literals:
      - EVENTWIRE_MODEL=
      - EVENTWIRE_METRICS_HOST=0.0.0.0
      - EVENTWIRE_METRICS_PORT=9400
