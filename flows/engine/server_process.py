"""What runs in the private Prefect server's process."""

import os
import signal
import socket
import threading
import time
from importlib.metadata import version
from multiprocessing.connection import Connection
from pathlib import Path

from flows.engine.children import importing
from survey.store.folder import replacing

_NEVER_NEEDED = ("TRIGGERS", "REPOSSESSOR", "CLEANUP_RECONCILER", "PAUSE_EXPIRATIONS", "EVENT_PERSISTER")
_FOR_A_SCHEDULE = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "CANCELLATION_CLEANUP")


def serve(listener: socket.socket, leash: Connection, scheduling: bool) -> None:
    """Serve until the other end of `leash` is closed."""
    home = Path(os.environ["PREFECT_HOME"])
    os.chdir(home)  # away from the user's .env and prefect.toml
    with (home / "server.log").open("w") as log:
        for stream in (1, 2):
            os.dup2(log.fileno(), stream)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # one sent to the whole group: the run has last words
    database = Path(version("prefect"), "prefect.db")
    os.environ.update(_settings(f"http://127.0.0.1:{listener.getsockname()[1]}", database, scheduling))

    with importing():
        import uvicorn
        from prefect.server.api.server import create_app

        if not database.exists():
            _create(database)
        app = create_app()
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    os.nice(5)  # from here on, the crawl comes first
    # Off the main thread, uvicorn leaves the signals alone.
    serving = threading.Thread(target=server.run, args=([listener],))
    serving.start()
    while serving.is_alive() and not leash.poll(1):
        pass
    while serving.is_alive() and (server.server_state.tasks or _has_backlog()):
        time.sleep(0.05)  # the parent's patience is the limit
    server.should_exit = True
    serving.join()
    os._exit(0)


def _has_backlog() -> bool:
    """Whether task states are still queued, which the server would drop when it stops."""
    from prefect.server.utilities.messaging.memory import Topic

    return any(subscription._queue.qsize() for subscription in Topic.by_name("events")._subscriptions)


def _create(database: Path) -> None:
    """Each version of Prefect gets a database of its own, made whole: its migrations take four seconds."""
    import sqlalchemy
    from prefect.server.database.orm_models import Base

    for table in Base.metadata.tables.values():  # the models declare some indexes twice
        table.indexes = set({index.name: index for index in table.indexes}.values())
    with replacing(database, durable=True) as draft:
        engine = sqlalchemy.create_engine(sqlalchemy.URL.create("sqlite", database=str(draft)))
        with engine.begin() as db:
            db.exec_driver_sql("PRAGMA journal_mode = OFF")
            db.exec_driver_sql("PRAGMA synchronous = OFF")
            Base.metadata.create_all(db)
        engine.dispose()


def _settings(origin: str, database: Path, scheduling: bool) -> dict[str, str]:
    settings = {
        "API_AUTH_STRING": os.environ["PREFECT_API_AUTH_STRING"],
        "API_CORS_ALLOWED_ORIGINS": origin,
        "DATABASE_CONNECTION_URL": f"sqlite+aiosqlite:///{database}",
        "DATABASE_MIGRATE_ON_START": False,
        "REGISTER_BLOCKS_ON_START": False,
        "MEMOIZE_BLOCK_AUTO_REGISTRATION": False,
        "UI_ENABLED": scheduling,
        "UI_API_URL": "/api",
        "UI_STATIC_DIRECTORY": Path("ui").resolve(),
        "UI_SHOW_PROMOTIONAL_CONTENT": False,
        "SERVICES_TASK_RUN_RECORDER_BATCH_SIZE": 500,
        "SERVICES_TASK_RUN_RECORDER_FLUSH_INTERVAL": 1,
        **{f"SERVICES_{name}_ENABLED": False for name in _NEVER_NEEDED},
        **{f"SERVICES_{name}_ENABLED": scheduling for name in _FOR_A_SCHEDULE},
    }
    ours = {f"PREFECT_SERVER_{name}": str(value) for name, value in settings.items()}
    return ours | {"PREFECT_LOGGING_LEVEL": "WARNING"}
