"""Brokers as they are deployed: behind TLS, behind Sentinel, and with quorum queues as the default."""

import json
from contextlib import ExitStack

import httpx2
import kombu
import pytest
from amqp import PreconditionFailed

from eventwire.schemas.errors import ConfigurationError
from eventwire.service.diagnosis import diagnose
from eventwire.settings.loading import load_settings
from eventwire.store.database import Store
from eventwire.workers.broker_url import read_broker_url
from support.fleet import Processes, backlog, configured, submit_articles, until, wrong
from support.labels import Labels, invented_article, signature, write_inputs
from support.servers import Redis, Sentinel, free_port
from support.services import started

ARTICLES = [invented_article(number) for number in range(12)]


def doctor(broker):
    return next(finding for finding in diagnose(load_settings(broker=broker)) if finding.part == "broker")


def assert_certificate_is_checked(url, certificate):
    trusting = f"{url}?ssl_ca_certs={certificate.path}"
    assert doctor(trusting).healthy
    assert doctor(f"{url}?ssl_cert_reqs=none").healthy
    assert "certificate verify failed" in doctor(url).message
    by_another_name = trusting.replace("127.0.0.1", "localhost")
    assert "mismatch" in doctor(by_another_name).message
    assert doctor(f"{by_another_name}&ssl_check_hostname=false").healthy


def test_redis_must_show_a_trusted_certificate(certificate):
    with started(Redis(tls=certificate)) as server:
        assert_certificate_is_checked(server.url, certificate)


def test_redis_in_cluster_mode_is_refused_with_the_cause(tmp_path):
    class Clustered(Redis):
        def launch(self, **options):
            return self.run(["cluster-enabled yes", f"cluster-port {free_port()}"], **options)

    with started(Clustered()) as server, Processes(tmp_path, broker=server.url) as fleet:
        assert "cluster mode" in doctor(server.url).message
        assert fleet.start("worker").wait(60) == 2
        assert "cluster mode" in fleet.log() and "Traceback" not in fleet.log()


def test_rabbitmq_must_show_a_trusted_certificate(rabbitmq, certificate):
    assert_certificate_is_checked(f"amqps://guest:guest@127.0.0.1:{rabbitmq.tls_port}//", certificate)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("redis://:hunter2@host:port", "must be a URL"),
        ("sentinel://:hunter2@one;two:26379", "must be a URL"),
        *(
            (f"redis://:{start}{sign}hunter2@host/0", "percent-encode")
            for start in ("k9", "12", "a@b")
            for sign in "/?#;"
        ),
        ("amqp://me:hunter2[@host", "percent-encode"),
        ("sentinel://host?master=hunter2", "no option 'master'.*master_name"),
        ("rediss://:hunter2@host?ssl_cert_reqs=requierd", "one of required"),
        ("amqps://me:hunter2@host?ssl_ca_certs=missing.pem", "missing.pem, and there is no such file"),
    ],
)
def test_a_wrong_url_is_explained_without_its_password(url, cause):
    with pytest.raises(ConfigurationError, match=cause) as refusal:
        read_broker_url(url)
    assert "hunter2" not in str(refusal.value)


def test_a_worker_follows_sentinel_to_the_new_master(tmp_path, certificate, model):
    model.respond, db = Labels(ARTICLES), f"sqlite:///{tmp_path}/store.db"
    with ExitStack() as stack:
        master = stack.enter_context(started(Redis(tls=certificate)))
        replica = stack.enter_context(Redis(tls=certificate, master=master))
        until(lambda: replica.client().info()["master_link_status"] == "up")
        gone, sentinel = (stack.enter_context(Sentinel(tls=certificate, master=master)) for _ in range(2))
        gone.stop()
        url = f"sentinel://:{master.password}@127.0.0.1:{gone.port};sentinel://127.0.0.1:{sentinel.port}/1"
        url += f"?master_name=news&sentinel_password={sentinel.password}&ssl_ca_certs={certificate.path}"
        assert doctor(url).healthy
        assert not doctor(url.replace("=news", "=sport")).healthy

        store, port = stack.enter_context(Store(db)), free_port()
        processes = stack.enter_context(Processes(tmp_path, db=db, broker=url, base_url=model.url))
        worker = processes.start("worker")
        processes.start("flower", "--flower-port", port)
        submit_articles(store, configured(model), ARTICLES[:2])
        until(lambda: not backlog(store))
        flower = httpx2.Client(base_url=f"http://127.0.0.1:{port}", transport=httpx2.HTTPTransport(retries=8))
        stack.callback(flower.close)
        shown = until(lambda: (text := flower.get("/api/workers?refresh=1").text).count("master_name") and text)
        shown += flower.get("/broker").raise_for_status().text

        master.stop()
        submit_articles(store, configured(model), ARTICLES)
        until(lambda: not backlog(store) or worker.poll() is not None)
        assert not wrong(store, ARTICLES), processes.log()
        assert "db1" in replica.client().info("keyspace")
        shown += processes.log() + doctor(url).message
        assert master.password not in shown and sentinel.password not in shown


def test_doctor_finds_a_queue_that_workers_would_be_refused(rabbitmq):
    with kombu.Connection(rabbitmq.url) as connection:
        with pytest.raises(PreconditionFailed, match="x-max-priority"):  # so the default really is quorum
            kombu.Queue("untyped", queue_arguments={"x-max-priority": 9})(connection.channel()).declare()
        queue = kombu.Queue("eventwire.plan", queue_arguments={"x-queue-type": "classic"})(connection.channel())
        queue.delete()
        queue.declare()
        assert "eventwire.plan" in doctor(rabbitmq.url).message
        queue.delete()
    assert doctor(rabbitmq.url).healthy


def test_extract_on_rabbitmq_with_the_stages_split_between_workers(tmp_path, postgres_url, rabbitmq, model, cli):
    model.respond = Labels(ARTICLES, spoil=0.3)
    with Processes(tmp_path, db=postgres_url, broker=rabbitmq.url, base_url=model.url) as processes:
        processes.start("worker", "--queues", "retrieve,plan", OPENAI_API_KEY="early")
        processes.start("worker", "-Q", "code", "-Q", "verify,finish", OPENAI_API_KEY="late")
        source = write_inputs(tmp_path / "news.jsonl", ARTICLES)
        run = cli("extract", source, "--schema=casie", "--model=m", "--db", postgres_url, "--broker", rabbitmq.url)
    assert run.returncode == 0, run.stderr + processes.log()
    found = [signature(json.loads(line)["events"]) for line in run.stdout.splitlines()]
    assert found == [signature(row["events"]) for row in ARTICLES]
    for agent, key in (("planning", "early"), ("coding", "late")):
        assert {each.headers["authorization"] for each in model.asked(agent)} == {f"Bearer {key}"}
