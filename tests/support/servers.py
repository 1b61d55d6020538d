"""Private PostgreSQL, Redis and RabbitMQ servers on loopback, for tests, the drill and `make fleet`.

They share nothing with a server that the machine already runs, so they may be killed and wiped.
"""

import json
import os
import pwd
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import kombu
import psycopg
import redis


class NotInstalled(Exception):
    pass


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def _program(name, package, *folders):
    found = [path for folder in folders for path in sorted(Path("/").glob(f"{folder}/{name}"), reverse=True)]
    if not (path := found[0] if found else shutil.which(name)):
        raise NotInstalled(f"{name} is not installed; get it with `apt-get install {package}` or your system's equal")
    return str(path)


class Server:
    """Use it in a `with` block. Without a `folder`, its data is thrown away."""

    stop_signal = signal.SIGTERM

    def __init__(self, folder=None, port=None):
        self.port = port or free_port()
        self.kept = folder is not None
        self.folder = Path(folder or tempfile.mkdtemp(prefix="eventwire-"))
        self.folder.mkdir(parents=True, exist_ok=True)
        self.process = None
        self.folder.chmod(0o700)
        if not (self.folder / "password").exists():
            (self.folder / "password").write_text(secrets.token_hex(16))
        self.password = (self.folder / "password").read_text()

    def start(self):
        with (self.folder / "log").open("ab") as log:
            # A server whose data is kept must outlive a Ctrl-C, until its clients have drained.
            self.process = self.launch(stdout=log, stderr=log, cwd=self.folder, start_new_session=self.kept)
        deadline = time.monotonic() + 120
        while not self.answers():
            if self.process.poll() is not None or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.05)

    def failure(self):
        return RuntimeError(f"{type(self).__name__} did not start:\n{(self.folder / 'log').read_text()[-2000:]}")

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None

    def __enter__(self):
        try:
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        if not self.kept:
            shutil.rmtree(self.folder, ignore_errors=True)


class Redis(Server):
    """It keeps nothing on disk, so a restart is also a wipe. `tls` is a `Certificate`."""

    def __init__(self, folder=None, port=None, tls=None, master=None):
        super().__init__(folder, port)
        self.tls, self.master = tls, master

    @property
    def url(self):
        return f"{'rediss' if self.tls else 'redis'}://:{self.password}@127.0.0.1:{self.port}/0"

    def launch(self, **options):
        lines = ['save ""', "repl-diskless-sync-delay 0"]
        if self.master:
            self.password = self.master.password
            lines += [f"replicaof 127.0.0.1 {self.master.port}", f"masterauth {self.password}"]
        return self.run(lines, **options)

    def run(self, lines, *flags, **options):
        listening = [f"port {self.port}"]
        if self.tls:
            listening = ["port 0", f"tls-port {self.port}", "tls-auth-clients no", "tls-replication yes"]
            listening += [f"tls-{use}-file {self.tls.path}" for use in ("cert", "ca-cert")]
            listening.append(f"tls-key-file {self.tls.key}")
        settings = ["bind 127.0.0.1", *listening, f"requirepass {self.password}", *lines]
        (self.folder / "redis.conf").write_text("\n".join(settings))
        return subprocess.Popen([_program("redis-server", "redis-server"), "redis.conf", *flags], **options)

    def client(self):
        tls = {"ssl": True, "ssl_ca_certs": str(self.tls.path)} if self.tls else {}
        return redis.Redis("127.0.0.1", self.port, password=self.password, retry=None, **tls)

    def answers(self):
        try:
            with self.client() as client:
                return client.ping()
        except redis.RedisError:
            return False


class Sentinel(Redis):
    """Watches `master` under the name "news", with a password of its own."""

    def launch(self, **options):
        watching = [f"monitor news 127.0.0.1 {self.master.port} 1", f"auth-pass news {self.master.password}"]
        watching += ["down-after-milliseconds news 500", "failover-timeout news 2000"]
        return self.run([f"sentinel {line}" for line in watching], "--sentinel", **options)


class Certificate:
    """Signed by itself, for 127.0.0.1 and no name."""

    def __init__(self, folder):
        self.path, self.key = Path(folder, "certificate.pem"), Path(folder, "key.pem")
        request = [
            "req",
            "-x509",
            "-newkey",
            "ec",
            "-pkeyopt",
            "ec_paramgen_curve:P-256",
            "-nodes",
            "-subj",
            "/CN=test",
        ]
        request += ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", self.key, "-out", self.path]
        subprocess.run([_program("openssl", "openssl"), *request], check=True, capture_output=True)


class Postgres(Server):
    """`fsync=False` is for tests that need no crash of the machine survived."""

    stop_signal = signal.SIGINT

    def __init__(self, folder=None, port=None, fsync=False):
        super().__init__(folder, port)
        self._fsync = fsync

    @property
    def url(self):
        return f"postgresql://eventwire:{self.password}@127.0.0.1:{self.port}/postgres"

    def launch(self, **options):
        places = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")
        server = Path(_program("postgres", "postgresql", *places))
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            nobody = pwd.getpwnam("nobody")
            for path in (self.folder, self.folder / "password"):
                os.chown(path, nobody.pw_uid, nobody.pw_gid)
            options |= {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        if not (self.folder / "data").exists():
            create = ["-D", "data", "-U", "eventwire", "--encoding=UTF8", "--locale=C", "--no-sync"]
            create += ["--auth=scram-sha-256", "--pwfile=password"]
            if subprocess.run([server.with_name("initdb"), *create], **options).returncode:
                raise self.failure()
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", f"fsync={self._fsync}"]
        command = [server, "-D", "data", "-p", str(self.port), *(f"--{setting}" for setting in settings)]
        return subprocess.Popen(command, **options)

    def answers(self):
        try:
            psycopg.connect(self.url, connect_timeout=5).close()
        except psycopg.OperationalError:
            return False
        return True

    def crash(self):
        """Stop without a checkpoint; the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()
        self.process = None


class RabbitMQ(Server):
    """With an Erlang port mapper of its own. Its queues are quorum queues unless declared otherwise, as on Amazon MQ.

    With a `Certificate` as `tls`, it also listens on `tls_port`.
    """

    def __init__(self, folder=None, port=None, tls=None):
        super().__init__(folder, port)
        self.tls, self.tls_port = tls, free_port()
        self._mapper = None

    @property
    def url(self):
        return f"amqp://guest:guest@127.0.0.1:{self.port}//"

    def launch(self, **options):
        # Debian's /usr/sbin/rabbitmq-server is a wrapper that only root may run.
        server = _program("rabbitmq-server", "rabbitmq-server", "usr/lib/rabbitmq/bin")
        mapper, mapper_port = _program("epmd", "rabbitmq-server"), str(free_port())
        self._mapper = subprocess.Popen([mapper, "-address", "127.0.0.1", "-port", mapper_port], **options)
        (self.folder / "plugins").write_text("[].")
        (self.folder / "rabbitmq.conf").write_text("\n".join(self._settings()) + "\n")
        own = {
            "NODENAME": f"eventwire{self.port}@localhost",
            "NODE_IP_ADDRESS": "127.0.0.1",
            "NODE_PORT": self.port,
            "DIST_PORT": free_port(),
            "MNESIA_BASE": self.folder / "data",
            "LOG_BASE": self.folder,
            "CONFIG_FILE": self.folder / "rabbitmq",
            "CONF_ENV_FILE": self.folder / "none",
            "ENABLED_PLUGINS_FILE": self.folder / "plugins",
            "SERVER_ADDITIONAL_ERL_ARGS": "+S 1 -start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
        }
        environment = {"PATH": os.environ["PATH"], "HOME": str(self.folder), "ERL_EPMD_PORT": mapper_port}
        environment |= {f"RABBITMQ_{name}": str(value) for name, value in own.items()}
        return subprocess.Popen([server], env=environment, **options)

    def _settings(self):
        default = {"default_queue_type": "quorum"}
        definitions = {
            "vhosts": [{"name": "/", **default, "metadata": default}],
            "users": [{"name": "guest", "password": "guest", "tags": []}],
            "permissions": [{"user": "guest", "vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}],
        }
        (self.folder / "definitions.json").write_text(json.dumps(definitions))
        yield f"load_definitions = {self.folder / 'definitions.json'}"
        if self.tls:
            yield f"listeners.ssl.default = 127.0.0.1:{self.tls_port}"
            yield from (f"ssl_options.{use} = {self.tls.path}" for use in ("cacertfile", "certfile"))
            yield f"ssl_options.keyfile = {self.tls.key}"

    def answers(self):
        try:
            with kombu.Connection(self.url) as connection:
                connection.ensure_connection(max_retries=0)
        except Exception:
            return False
        return True

    def stop(self):
        super().stop()
        if self._mapper:
            self._mapper.kill()
            self._mapper.wait()
