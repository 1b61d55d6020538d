"""A fault drill: a fleet on private Redis and PostgreSQL servers works through documents while things break.

The model is a stand-in on loopback that answers from labels, so this shows that nothing is lost, and is no accuracy.
It exits 0 only if every check holds.
"""

import argparse
import json
import os
import random
import signal
import sys
import tempfile
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psycopg
import redis

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from drill_desk import Desk

from eventwire.store.database import Store
from eventwire.workers.logs import configure_logs
from support.fleet import Processes, configured, submit_articles, until, wrong
from support.labels import Labels, invented_article
from support.model_server import ModelServer, error
from support.servers import NotInstalled, Postgres, Redis
from support.site import Site

# The database itself counts each time a document is finished, whichever process does it and however that ends.
AUDIT = """
CREATE TABLE finishes (extraction text);
CREATE FUNCTION note_finish() RETURNS trigger LANGUAGE plpgsql AS
    'BEGIN INSERT INTO finishes VALUES (NEW.id); RETURN NEW; END';
CREATE TRIGGER note_finish AFTER UPDATE OF finished_at ON extractions FOR EACH ROW EXECUTE FUNCTION note_finish();
"""
PATIENCE = 180


class Model:
    """Answers after a delay, or with `fault`, and counts the answers to each prompt."""

    def __init__(self, articles):
        self.fault = None
        self.answers = Counter()
        self.refusals = Counter()
        self._labels = Labels(articles, spoil=0.05)
        self._drafts = Labels(articles, spoil=0.05, drafts=True)
        self._lock = threading.Lock()

    def __call__(self, asked):
        with self._lock:
            if fault := self.fault:
                self.refusals[fault.status] += 1
                return fault
            if "connection test" not in asked.user:
                self.answers[hash(asked.prompt)] += 1
        time.sleep(0.05)
        # One plan in four has no drafts, so that the faults meet coding and verification calls too.
        return (self._drafts if zlib.crc32(asked.user.encode()) % 4 else self._labels)(asked)


class Drill(ExitStack):
    def __init__(self, options, folder):
        super().__init__()
        self.options = options
        self.folder = folder
        self.articles = [invented_article(number) for number in range(options.documents)]
        self.model = Model(self.articles)
        self.random = random.Random(0)
        self.submitted = 0

    def run(self):
        self.set_up()
        reviewing = self.enter_context(ThreadPoolExecutor(1)).submit(self.desk.review, self.store)
        self.callback(self.desk.stop)
        others = [self.freeze_a_worker, self.kill_the_scheduler, self.wipe_redis, self.throttle_the_model]
        others += [self.restart_redis, self.crash_postgres, self.take_the_model_down]
        faults = list(others)
        for number in reversed(range(self.options.kills)):
            faults.insert(number * len(others) // self.options.kills, self.kill_a_worker)
        portion = len(self.articles) // (len(faults) + 2)
        began = time.monotonic()
        for number, fault in enumerate(faults):
            # In portions, so that every fault meets work in flight however fast the machine is.
            self.submit((number + 1) * portion)
            self.wait_for(number * portion + portion // 4)
            self.submit((number + 2) * portion)
            progress = f"{time.monotonic() - began:5.0f} s {self.finished():6} finished"
            print(progress, fault.__name__.replace("_", " "), sep="  ", file=sys.stderr, flush=True)
            fault()
        until(lambda: all("worker ready" in self.processes.log(worker) for worker in self.workers), PATIENCE)
        calm_since = self.ask("SELECT date_part('epoch', now())")
        self.submit(len(self.articles))
        self.wait_for(len(self.articles))
        self.desk.stop()
        reviewing.result()
        self.processes.start("scheduler")  # the alerts that were raised since its death have waited
        with suppress(AssertionError):
            until(lambda: all(self.desk.alerts()), PATIENCE)
        return self.report(time.monotonic() - began, calm_since)

    def set_up(self):
        self.postgres = self.enter_context(Postgres(fsync=True))
        self.redis = self.enter_context(Redis())
        self.server = self.enter_context(ModelServer(self.model, remember=False))
        settings = {"db": self.postgres.url, "broker": self.redis.url, "base_url": self.server.url}
        settings |= {"lease": self.options.lease, "concurrency": self.options.concurrency}
        site = self.enter_context(Site())
        self.desk = Desk(self.articles, site)
        os.environ["DRILL_ALERTS"] = self.desk.address
        settings |= {"allow_host": site.host}
        self.processes = self.enter_context(Processes(self.folder, **settings))
        self.workers = [self.processes.start("worker") for _ in range(self.options.workers)]
        self.scheduler = self.processes.start("scheduler")
        self.store = self.enter_context(Store(self.postgres.url))
        with psycopg.connect(self.postgres.url) as connection:
            connection.execute(AUDIT)
        (self.folder / "watched.txt").write_text("\n".join(self.desk.watched))
        watchlist = ("watchlists", "add", "drill", "--names", "watched.txt", "--notify-env", "DRILL_ALERTS")
        if (adding := self.processes.start(*watchlist)).wait():
            raise SystemExit(self.processes.log(adding))
        until(lambda: self.ask("SELECT count(*) FROM workers") == len(self.workers), PATIENCE)

    def kill_a_worker(self):
        victim = self.stop_a_busy_worker()
        victim.kill()
        victim.wait()
        self.workers[self.workers.index(victim)] = self.processes.start("worker")

    def freeze_a_worker(self):
        victim = self.stop_a_busy_worker()
        time.sleep(self.options.lease)
        until(lambda: not self.running_steps(victim), PATIENCE)  # until the others have taken them over
        victim.send_signal(signal.SIGCONT)

    def kill_the_scheduler(self):
        """It stays dead to the last document: the workers must manage without."""
        self.scheduler.kill()

    def wipe_redis(self):
        with redis.Redis.from_url(self.redis.url) as client:
            client.flushall()

    def restart_redis(self):
        self.redis.stop()
        time.sleep(self.options.outage / 2)
        self.redis.start()

    def crash_postgres(self):
        self.postgres.crash()
        time.sleep(self.options.outage)
        self.postgres.start()

    def take_the_model_down(self):
        self.refuse(error(503, "The server is down."))

    def throttle_the_model(self):
        self.refuse(error(429, "Too many requests.", {"Retry-After": "1"}))

    def refuse(self, answer):
        self.model.fault = answer
        until(lambda: self.model.refusals[answer.status], PATIENCE)
        time.sleep(self.options.outage)
        self.model.fault = None

    def stop_a_busy_worker(self):
        def attempt():
            worker = self.random.choice(self.workers)
            worker.send_signal(signal.SIGSTOP)
            time.sleep(0.1)  # a commit that is already on its way may still end its last step
            if self.running_steps(worker):
                return worker
            worker.send_signal(signal.SIGCONT)
            return None

        return until(attempt, PATIENCE)

    def running_steps(self, worker):
        return self.ask(
            "SELECT count(*) FROM steps JOIN workers ON workers.id = owner"
            " WHERE due_at IS NOT NULL AND state = 'running' AND pid = %s",
            worker.pid,
        )

    def submit(self, up_to):
        if up_to > self.submitted:
            articles = self.articles[self.submitted : up_to]
            self.desk.take(articles, submit_articles(self.store, configured(self.server), articles))
            self.submitted = up_to

    def finished(self):
        return self.ask("SELECT count(DISTINCT extraction) FROM finishes")

    def wait_for(self, count):
        while (so_far := self.finished()) < count:
            time.sleep(0.3)
            until(lambda: self.finished() > so_far, PATIENCE)

    def ask(self, query, *values):
        return self.store.run(lambda connection: connection.exec_driver_sql(query, values).scalar())

    def report(self, seconds, calm_since):
        calls, alerts = self.model.answers.total(), self.desk.alerts()
        working = "SELECT count(DISTINCT owner) FROM steps WHERE finished_at > %s"
        figures = {
            "documents": len(self.articles),
            "seconds": round(seconds),
            "wrong_documents": len(wrong(self.store, self.articles)),
            "finished_twice": self.ask("SELECT count(*) - count(DISTINCT extraction) FROM finishes"),
            "decisions": len(self.desk.decided),
            "decisions_lost": self.desk.lost_decisions(self.store),
            "watched_firms": len(self.desk.watched),
            "alerts_missing": alerts.count([]),
            "alerts_raised_twice": sum(len(set(ids)) > 1 for ids in alerts),
            "alerts_sent_again": sum(len(ids) - len(set(ids)) for ids in alerts),
            "calls": calls,
            "repeated_calls": calls - len(self.model.answers),
            "repeated_percent": round(100 * (calls - len(self.model.answers)) / calls, 2),
            "refused_calls": dict(self.model.refusals),
            "steps_taken_over": self.ask("SELECT sum(crashes) FROM steps"),
            "workers_not_working_afterwards": len(self.workers) - self.ask(working, calm_since),
        }
        for worker in self.workers:
            worker.terminate()
        figures["workers_that_did_not_drain"] = sum(worker.wait(PATIENCE) != 0 for worker in self.workers)
        zeros = ("wrong_documents", "finished_twice", "workers_not_working_afterwards", "workers_that_did_not_drain")
        zeros += ("decisions_lost", "alerts_missing", "alerts_raised_twice")
        passed = not any(figures[name] for name in zeros) and figures["repeated_percent"] <= self.options.repeated
        return figures | {"passed": passed}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("--documents", type=int, default=20_000, help="invented articles")
    parser.add_argument("--workers", type=int, default=4, help="at least 2")
    parser.add_argument("--concurrency", type=int, default=16, help="calls in flight in each worker")
    parser.add_argument("--kills", type=int, default=8, help="times that a busy worker gets kill -9")
    parser.add_argument("--lease", type=float, default=15, help="seconds")
    parser.add_argument("--outage", type=float, default=8, help="seconds that a server stays away")
    parser.add_argument("--repeated", type=float, default=1, help="percent of calls that may repeat")
    parser.add_argument("--logs", help="a folder for the processes' logs; otherwise a temporary one")
    options = parser.parse_args()
    if options.workers < 2 or options.documents < 10 * (options.kills + 9):
        parser.error(f"it takes 2 workers and {10 * (options.kills + 9)} documents or more")
    folder = Path(options.logs or tempfile.mkdtemp(prefix="eventwire-drill-")).resolve()
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Logs: {folder}", file=sys.stderr)
    # The user's own settings and key have no part in this.
    os.chdir(folder)
    for name in [name for name in os.environ if name.startswith(("EVENTWIRE_", "OPENAI_"))]:
        del os.environ[name]
    configure_logs("error")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Drill(options, folder) as drill:
            figures = drill.run()
    except NotInstalled as missing:
        parser.exit(2, f"{missing}\n")
    print(json.dumps(figures, indent=2))
    return 0 if figures["passed"] else 1


if __name__ == "__main__":
    sys.exit(main())
