"""Usage: servers.py NAME. Each answers /p/{}, /q?v={} and a POST to /f with the value, and serves ROOT at /s/."""

import os
import sys
from typing import Any

HOST, PORT, ROOT = "127.0.0.1", int(os.environ["PORT"]), os.environ.get("ROOT")
urlpatterns: list[Any] = []


def flask() -> None:
    from flask import Flask, request

    app = Flask(__name__, static_folder=ROOT, static_url_path="/s")
    app.add_url_rule("/p/<v>", "p", lambda v: v)
    app.add_url_rule("/q", "q", lambda: request.args["v"])
    app.add_url_rule("/f", "f", lambda: request.form["v"], methods=["POST"])
    app.run(HOST, PORT)


def django() -> None:
    from django.conf import settings
    from django.core.management import execute_from_command_line
    from django.http import HttpResponse
    from django.urls import path
    from django.views.static import serve

    settings.configure(ROOT_URLCONF=__name__, ALLOWED_HOSTS=[HOST], SECRET_KEY="unused")
    urlpatterns.append(path("p/<v>", lambda _, v: HttpResponse(v)))
    urlpatterns.append(path("q", lambda request: HttpResponse(request.GET["v"])))
    urlpatterns.append(path("f", lambda request: HttpResponse(request.POST["v"])))
    urlpatterns.append(path("s/<path:path>", serve, {"document_root": ROOT}))
    execute_from_command_line(["django", "runserver", "--noreload", f"{HOST}:{PORT}"])


def sanic() -> None:
    from sanic import Sanic, text

    app = Sanic("echo")
    app.add_route(lambda _, v: text(v), "/p/<v>", name="p")
    app.add_route(lambda request: text(request.args.get("v", "")), "/q", name="q")
    app.add_route(lambda request: text(request.form.get("v", "")), "/f", methods=["POST"], name="f")
    if ROOT:
        app.static("/s", ROOT)
    app.run(HOST, PORT, single_process=True, access_log=False)


{"flask": flask, "django": django, "sanic": sanic}[sys.argv[1]]()
